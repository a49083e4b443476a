"""How to play, with the keys as they are bound now."""

from typing import TYPE_CHECKING

from ...engine.rules import Rules
from .. import bindings
from ..screen import PageScreen
from ..texts import _
from ..view import Block, Heading, Hint, Item, KeyList, Page, Paragraph

if TYPE_CHECKING:
    from ..app import App


class Help(PageScreen):
    """With `rules`, only what that mode has."""

    def __init__(self, app: "App", rules: Rules | None = None) -> None:
        super().__init__(app)
        self._rules = rules

    def build(self) -> Page:
        body: list[Block] = [
            Paragraph(
                _("Fill a row to clear it, and keep the stack below the top. More rows at once score more."),
                "text",
            ),
            Heading(_("Gestures") if self.app.device == "touch" else _("Keys")),
            KeyList(self._gestures() if self.app.device == "touch" else self._keys()),
        ]
        if self._rules is None or self._rules.finesse:
            for title, text in (
                (_("Hold"), _("Put a piece aside for later, once for each piece.")),
                (
                    _("T-spin"),
                    _(
                        "Turn a T into a slot with three filled corners. "
                        "It scores far more than a plain clear."
                    ),
                ),
                (_("Back-to-back"), _("A quad or a T-spin clear after another scores half as much again.")),
                (
                    _("Finesse"),
                    _("The share of pieces that you placed with the fewest keys. Zen has a trainer for it."),
                ),
            ):
                body += [Heading(title), Paragraph(text)]
        body += [
            Heading(_("Review")),
            Paragraph(_("After a game, it shows the pieces that mattered, and lets you try them again.")),
        ]
        return Page(_("Help"), tuple(body), (Item(_("Back"), self.app.pop),), style="report", has_back=False)

    def _keys(self) -> tuple[Hint, ...]:
        app, rules = self.app, self._rules
        keymap = app.settings.keymap("pad" if app.device == "pad" else "solo")
        known = {*(bindings.commands_of(rules) if rules else bindings.COMMANDS)} - {"mute", "fullscreen"}
        known |= {
            name
            for name, needs in (("mute", "sound"), ("fullscreen", "fullscreen"))
            if needs in app.host.abilities
        }
        hints = []
        for command, codes in keymap.items():
            own = [key.upper() for key, action in rules.keys.items() if action == command] if rules else []
            if command in known and (codes or own):
                hints.append(
                    Hint(" / ".join([*map(app.label, codes[:2]), *own]), _(bindings.COMMANDS[command]))
                )
        return tuple(hints)

    def _gestures(self) -> tuple[Hint, ...]:
        known = bindings.commands_of(self._rules) if self._rules else bindings.COMMANDS
        gestures = {
            "left": Hint(_("Drag"), _("Move")),
            "cw": Hint(_("Tap"), _("Turn")),
            "soft_drop": Hint(_("Drag down"), _("Soft drop")),
            "hard_drop": Hint(_("Flick down"), _("Drop")),
            "hold": Hint(_("Swipe up"), _("Hold")),
        }
        return tuple(hint for command, hint in gestures.items() if command in known)
