"""How to play, with the keys as they are bound now."""

from ...modes import DEFAULT, Rules
from .. import bindings
from ..context import Context
from ..navigation import Close
from ..page_screen import PageScreen
from ..texts import _
from ..view import Block, Heading, Hint, Item, KeyList, Page, Paragraph


class Help(PageScreen):
    """With `rules`, only what that mode has."""

    def __init__(self, context: Context, rules: Rules | None = None) -> None:
        super().__init__(context)
        self._rules = rules

    def build(self) -> Page:
        body: list[Block] = [
            Paragraph(
                _("Fill a row to clear it, and keep the stack below the top. More rows at once score more."),
                "text",
            ),
            Heading(_("Gestures") if self.context.keys.device == "touch" else _("Keys")),
            KeyList(self._gestures() if self.context.keys.device == "touch" else self._keys()),
        ]
        rules = self._rules or self.context.modes[DEFAULT]
        topics = (
            (rules.hold, _("Hold"), _("Put a piece aside for later, once for each piece.")),
            (
                any(shape.spins for shape in rules.shapes.values()),
                _("T-spin"),
                _("Turn a T into a slot with three filled corners. It scores far more than a plain clear."),
            ),
            (
                rules.back_to_back,
                _("Back-to-back"),
                _("A quad or a T-spin clear after another scores half as much again."),
            ),
            (
                rules.finesse,
                _("Finesse"),
                _("The share of pieces that you placed with the fewest keys. Zen has a trainer for it."),
            ),
            (
                True,
                _("Review"),
                _("After a game, it shows the pieces that mattered, and lets you try them again."),
            ),
        )
        for applies, title, text in topics:
            body += [Heading(title), Paragraph(text)] * applies
        return Page(_("Help"), tuple(body), (Item(_("Back"), Close),), style="report")

    def _keys(self) -> tuple[Hint, ...]:
        context, rules = self.context, self._rules
        keymap = context.keys.keymap()
        abilities = context.host.abilities
        known = (
            bindings.commands_of(rules) | bindings.switches(abilities)
            if rules
            else bindings.all_commands(abilities)
        )
        hints = []
        for command, codes in keymap.items():
            own = [key.upper() for key, action in rules.keys.items() if action == command] if rules else []
            if command in known and (codes or own):
                hints.append(
                    Hint(
                        " / ".join([*map(context.keys.label, codes[:2]), *own]), _(bindings.COMMANDS[command])
                    )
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
