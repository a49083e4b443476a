"""A room between matches. It stays under all the room's other screens, and keeps the visit going."""

from functools import partial

from ...engine.kernel.tables import NEVER
from ...modes import DEFAULT
from ...net.client import Client
from ...net.messages import Member, RoomError, StopMatch
from .. import downloads, room_wording
from ..bindings import MENU_KEYS
from ..context import Context
from ..navigation import Close, CloseAll, GoHome, Next, Refresh
from ..page_screen import PageScreen
from ..presenter import icon
from ..readiness import ready_button, waiting_for
from ..screen import Open, Replace
from ..texts import _
from ..view import Block, Invitation, Item, Page, Paragraph, Tone
from ..visit import Visit
from .confirm import Confirm
from .results import Results
from .room_choices import MemberPage, game_rows
from .room_play import RoomPlay, ask_to_leave
from .room_results import RoomResults

ICONS = "TSILJZO"


class Lobby(PageScreen):
    is_home = True

    def __init__(self, context: Context, visit: Visit) -> None:
        super().__init__(context)
        self.visit = visit
        self._shown: object = None
        self._places: list[object] = []
        """What each item stands for, so that the focus stays with it as people come and go."""
        self._play: RoomPlay | None = None
        self._round = 0
        self._has_failed = False

    # Time

    @property
    def attention_due(self) -> int:
        return self.visit.client.due if self.visit.client else NEVER

    def attend(self) -> Next | None:
        visit, before = self.visit, self.visit.match
        visit.update()
        has_changed, self._shown = visit.state != self._shown, visit.state
        late_keys = self._play.codes if self._play and self._play.is_open else None
        if visit.failure:
            if self._has_failed:
                return None
            self._has_failed, self.focus = True, 0
            return GoHome(late_keys=late_keys or MENU_KEYS)
        if (match := visit.match) and match.rounds:
            is_new_round, self._round = len(match.rounds) != self._round, len(match.rounds)
            is_missed = is_new_round and match.own is not None and late_keys is None
            if not self._play or self._play.match is not match or is_missed:
                return self._to_the_match()
        elif before and not visit.match:
            results = visit.record and RoomResults(self.context, visit.record, visit)
            return Replace(results, late_keys=late_keys) if results else GoHome(late_keys=late_keys)
        return Refresh() if has_changed else None

    def leave(self) -> None:
        self.visit.keep_unwatched()

    def close(self) -> None:
        self.visit.close()

    def back(self) -> Next:
        return ask_to_leave(self.context, self.visit) if self.visit.has_come_in else Close()

    def _to_the_match(self) -> Next:
        assert self.visit.match
        self._play = RoomPlay(self.context, self.visit, self.visit.match)
        return Replace(self._play)

    # The page

    def build(self) -> Page:
        visit, client = self.visit, self.visit.client
        focused = self._places[self.focus] if self.focus < len(self._places) else "main"
        if visit.failure or not (client and client.me and visit.has_come_in):
            self._places = []
            return self._failure_page(visit.failure) if visit.failure else self._waiting_page()
        rows: dict[object, Item] = {
            member.number: self._member_row(client, member)
            for member in sorted(client.roster.members, key=lambda member: member.watching)
        }
        rows |= game_rows(self.context, client)
        buttons: dict[object, Item] = {
            "leave": Item(_("Leave"), self.back),
            "copy": Item(
                _("Copy the link"), partial(downloads.copy_link, self.context, str(client.invitation))
            ),
            "main": Item(_("To the match"), self._to_the_match, primary=True)
            if visit.match and visit.match.rounds
            else ready_button(visit, client),
        }
        if visit.match and client.is_host:
            rows["stop"] = Item(_("Stop the match"), partial(self._ask_to_stop, client))
        self._places = [*rows, *buttons]
        self.focus = self._places.index(focused) if focused in self._places else max(0, self.focus - 1)
        body: list[Block] = [*rows.values()]
        body.insert(0 if client.is_host else len(body), self._invitation(client))
        status = _("A match is on.") if visit.match and client.is_in else waiting_for(visit, client)
        return Page(
            client.link.spaced_code,
            (Paragraph(status, "quiet" if client.is_in else "bad"), *body),
            tuple(buttons.values()),
            kicker=_("Room"),
            style="room",
            has_back=False,
        )

    def _member_row(self, client: Client, member: Member) -> Item:
        is_own, name = member is client.me, self.visit.names[member.number]
        state, tone = self._state_of(member)
        page = partial(MemberPage, self.context, self.visit, member.number)
        return Item(
            _("{name} (you)", name=name) if is_own else name,
            (lambda: Open(page())) if is_own or client.is_host else None,
            state,
            aside=room_wording.about(member, member.number == client.roster.host, is_own),
            value_tone=tone,
            icon=icon(self.context.modes[DEFAULT], ICONS[(member.number - 1) % len(ICONS)]),
        )

    def _state_of(self, member: Member) -> tuple[str, Tone]:
        if member.away:
            return _("Reconnecting..."), "bad"
        if member.watching:
            return _("Watching"), "quiet"
        if match := self.visit.match:
            return _("Playing") if member.number in match.began.members else _("Plays next"), "quiet"
        return (_("Ready"), "good") if member.ready else (_("Not ready"), "quiet")

    def _invitation(self, client: Client) -> Invitation:
        link, hosting = client.invitation, self.visit.hosting
        if link.is_loopback:
            return Invitation(
                (), link.shown, _("Only this computer can join"), _("Friends need its network address.")
            )
        if hosting and hosting.has_page is False:
            text = _("What a browser needs could not be fetched. Windows and terminals can join.")
            return Invitation((), link.shown, _("Phones cannot join"), text)
        text = _("Same Wi-Fi, nothing to install") if link.is_nearby else _("Nothing to install")
        if hosting and hosting.has_page is None:
            text = _("Getting the page ready...")
        return Invitation(client.qr, link.shown, _("Scan to join from a phone"), text)

    def _waiting_page(self) -> Page:
        words = _("Opening a room...") if self.visit.hosting else _("Joining...")
        return Page(_("Play together"), (Paragraph(words), Item(_("Cancel"), Close)))

    def _failure_page(self, failure: RoomError) -> Page:
        title, advice = room_wording.failure(failure)
        body: list[Block] = [Paragraph(advice, "text")]
        if (record := self.visit.record) and not record.players[0].place:
            body += [
                Paragraph(_("The match is in your records, as far as it was played.")),
                Item(_("Results"), lambda: Open(Results(self.context, record))),
            ]
        leave = Item(_("Menu"), CloseAll) if self.visit.has_come_in else Item(_("Back"), Close)
        return Page(title, (*body, leave), kicker=_("Play together"))

    def _ask_to_stop(self, client: Client) -> Next:
        def stop() -> Next:
            client.send(StopMatch())
            return Close()

        detail = _("It ends for everyone, with no winner.")
        return Open(Confirm(self.context, _("Stop the match?"), detail, _("Stop the match"), stop, _("Back")))
