"""What can be chosen in a room: the game, and what goes for one member."""

from functools import partial

from ...errors import FangkuaiError
from ...match.participants import MOST_PLAYERS
from ...modes import Rules
from ...net import games, messages
from ...net.client import Client
from ...net.messages import LARGEST_UP, AddBot, Adjust, ChosenGame, Member, Remove, Wish
from .. import room_wording, wording
from ..context import Context
from ..navigation import Close, Next
from ..page_screen import PageScreen
from ..screen import Open
from ..texts import _
from ..view import Block, Item, Page, Paragraph
from ..visit import Visit
from .name import NameEntry

FIRST_BOT, TOP_LEVEL = 2, 5
HANDICAP_STEP, MOST_WINS = 10, 9


def game_rows(context: Context, client: Client) -> dict[object, Item]:
    """By what each stands for. Only the host can change them."""
    assert client.game
    rules, options = client.game.rules, client.game.options
    rows, mode = dict[object, Item](), context.modes.get(rules.name)
    if not client.is_host:
        rows["game"] = Item(_("Game"), value=wording.mode(rules.title, options, None), value_tone="text")
        if rules.rounds:
            rows["wins"] = Item(_("Rounds to win"), value=str(rules.rounds), value_tone="text")
        return rows
    seats = _("All eight seats are taken.") if len(client.roster.players) == MOST_PLAYERS else ""
    rows["bot"] = Item(_("+ Add a bot"), partial(client.send, AddBot(FIRST_BOT)), seats)
    rows["game"] = Item(_("Game"), value=_(rules.title), adjust=partial(_step_game, context, client))
    for name, choice in options.items():
        if mode and name in mode.options:
            step = partial(_step_option, context, client, mode, name)
            rows["option", name] = Item(
                _(mode.options[name].label), value=wording.choice(choice), adjust=step
            )
    if rules.rounds:
        rows["wins"] = Item(_("Rounds to win"), value=str(rules.rounds), adjust=partial(_step_wins, client))
    return rows


def _step_game(context: Context, client: Client, step: int) -> None:
    assert client.game
    modes = sorted(filter(games.has_an_end, context.modes.all()), key=lambda mode: not mode.rounds)
    names, current = [mode.name for mode in modes], client.game.rules.name
    mode = modes[(names.index(current) + step) % len(modes) if current in names else 0]
    _offer(context, client, games.offer(context.preferences.remembered(mode)))


def _step_option(context: Context, client: Client, mode: Rules, option: str, step: int) -> None:
    assert client.game
    names, chosen = list(mode.choices(option)), client.game.options
    place = names.index(chosen[option]) + step if chosen[option] in names else 0
    try:
        _offer(context, client, games.offer(mode.choose(**chosen | {option: names[place % len(names)]})))
    except FangkuaiError as error:  # Two options of a player's file may not go together.
        context.outbox.tell(str(error), urgent=True)


def _step_wins(client: Client, step: int) -> None:
    assert client.game
    rules = client.game.rules
    client.choose(
        ChosenGame(rules.replace(rounds=(rules.rounds + step - 1) % MOST_WINS + 1), client.game.options)
    )


def _offer(context: Context, client: Client, game: ChosenGame) -> None:
    """The server would put out a host who sent what it cannot take."""
    if games.has_an_end(game.rules) and len(messages.write(game)) <= LARGEST_UP:
        client.choose(game)
    else:
        context.outbox.tell(_("A room cannot play {name}.", name=_(game.rules.title)), urgent=True)


class MemberPage(PageScreen):
    """For oneself, and for the host about anyone."""

    def __init__(self, context: Context, visit: Visit, number: int) -> None:
        super().__init__(context)
        assert visit.client
        self._visit, self._client, self._number = visit, visit.client, number

    def tick(self, elapsed: int) -> Next | None:
        return None if self._client.roster.member(self._number) else Close()

    def build(self) -> Page:
        client, member, number = self._client, self._client.roster.member(self._number), self._number
        if member is None:
            return Page()
        body, is_own = list[Block](), member is client.me
        if is_own:
            rename = partial(NameEntry, self.context, lambda name: client.send(Wish(name=name)))
            body.append(Item(_("Your name"), lambda: Open(rename()), member.name))
        if member.bot is None:
            role = _("Watching") if member.watching else _("Playing")
            body.append(Item(_("Role"), value=role, adjust=lambda _step: self._swap_role(member)))
        elif client.is_host:
            level = _(room_wording.LEVEL_LABELS[member.bot])
            body.append(Item(_("Level"), value=level, adjust=partial(self._step_level, member.bot)))
        if client.is_host:
            body += [
                Item(_("Handicap"), value=f"{member.handicap}%", adjust=partial(self._step_handicap, member)),
                Paragraph(_("A handicap cuts a player's attacks, or their result in a race.")),
            ]
        if client.is_host and not is_own:
            body.append(Item(_("Remove from the room"), partial(client.send, Remove(number))))
        return Page(self._visit.names[number], (*body, Item(_("Back"), Close)), kicker=_("Room"))

    def _swap_role(self, member: Member) -> None:
        client, watching = self._client, not member.watching
        if not watching and len(client.roster.players) == MOST_PLAYERS:
            self.context.outbox.tell(_("All eight seats are taken."), urgent=True)
        client.send(
            Wish(watching=watching) if member is client.me else Adjust(member.number, watching=watching)
        )

    def _step_level(self, level: int, step: int) -> None:
        self._client.send(Adjust(self._number, bot=(level + step - 1) % TOP_LEVEL + 1))

    def _step_handicap(self, member: Member, step: int) -> None:
        percent = (member.handicap // HANDICAP_STEP + step) * HANDICAP_STEP % 100
        self._client.send(Adjust(member.number, handicap=percent))
