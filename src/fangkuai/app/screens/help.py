"""How to play, with the keys as they are bound now."""

from ...modes import DEFAULT, Rules
from .. import bindings
from ..context import Context
from ..controls import command_names, playing_buttons
from ..gestures import motions_of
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
        ]
        rules = self._rules or self.context.modes[DEFAULT]
        is_touch = self.context.keys.device == "touch"
        body += self._touch(rules) if is_touch else [Heading(_("Keys")), KeyList(self._keys())]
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
                        " / ".join([*map(context.keys.label, codes[:2]), *own]),
                        _((command_names(rules) if rules else bindings.COMMANDS)[command]),
                    )
                )
        return tuple(hints)

    def _touch(self, rules: Rules) -> list[Block]:
        gestures = tuple(Hint(_(motion.name), _(motion.effect)) for motion in motions_of(rules).values())
        buttons = tuple(Hint("", _(command_names(rules)[c]), c) for c in playing_buttons(rules))
        blocks: list[Block] = [
            Heading(_("Gestures")),
            KeyList(gestures),
            Heading(_("Buttons")),
            KeyList(buttons),
        ]
        return blocks if self.context.settings.touch == "buttons" else blocks[:2]
