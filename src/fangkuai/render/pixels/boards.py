"""Laying out the wells of a screen with their panels, and keeping their effects."""

import math
from collections.abc import Sequence

from ...app.view import CALLOUT_TIME, Field, View, Volley
from ...engine.events import Event, Locked
from ...modes import Rules
from . import chrome, flights, hud, well
from .effects import Effects
from .ops import Box, Op, box, faded
from .pen import Pen, PixelStyle

ENTRANCE, EXIT = 0.12, 0.25
"""Seconds in which a label or a banner fades in, and a label fades out."""


class BoardsLayout:
    def __init__(self) -> None:
        self._effects: dict[int, Effects] = {}
        self._flights: list[flights.Flight] = []
        self._banner = ("", 0.0)
        self.first_well = Box(0, 0, 1, 1)
        self.next_change = float("inf")
        """When the picture next changes by itself, in seconds. It is in the past while something moves."""

    def note(
        self,
        style: PixelStyle,
        fields: tuple[Field, ...],
        events: Sequence[tuple[int, Event | Volley]],
        now: float,
    ) -> None:
        self._effects = {field.key: self._effects.get(field.key) or Effects() for field in fields}
        for field in fields if style.effects else ():
            height = 0.0
            for event in (event for key, event in events if key == field.key):
                if isinstance(event, Volley):
                    self._flights.append(flights.Flight(now, field.key, *event, height))
                else:
                    self._effects[field.key].add(event, now, style.effects, field.board)
                    height = (event.piece.y + 1) / field.rules.height if isinstance(event, Locked) else height
        if self._flights:
            self._flights = [flight for flight in self._flights if now < flight.start + flights.SECONDS]

    def draw(self, style: PixelStyle, view: View, area: Box | None, now: float) -> list[Op]:
        ops: list[Op] = []
        self.next_change = float("inf")
        if view.banner != self._banner[0]:
            self._banner = (view.banner, now)
        arranged = self._arrange(style, view.fields, area) if area else []
        for number, (field, layout) in enumerate(arranged):
            effects = self._effects[field.key]
            if now < effects.until:
                self.next_change = 0
            if field.panels and layout.kind != "bare":
                ops += hud.draw(style, field.rules, layout, field.panels)
            ops += well.draw(style, field, layout.well, effects, now)
            if field.callout and (layout.kind != "bare" or layout.well.w > 120 * style.unit):
                sprite, x, y = hud.callout(style, layout, field.callout)
                opacity = self._fade(style, now, field.callout.since / 1e6, CALLOUT_TIME / 1e6)
                entering = now - field.callout.since / 1e6 < ENTRANCE
                ops.append(sprite.at(x, y + round((1 - opacity) * 10 * style.unit * entering), opacity))
            if field.caption:
                pen, place = Pen(style), layout.caption
                color = pen.theme.tone("accent" if field.is_target else "text" if field.panels else "quiet")
                pen.text(
                    field.caption,
                    place.x + place.w / 2,
                    place.y + place.h / 2,
                    14,
                    color,
                    False,
                    0.5,
                    place.w,
                )
                ops += pen.ops
            if number == 0:
                self.first_well = layout.well
            if view.banner and (number == 0 or layout.kind != "bare"):
                ops.append(self._banner_over(style, view.banner, layout.well, now))
        for flight in self._flights:
            wells = {
                field.key: (layout.well, min(1, field.incoming / field.rules.height))
                for field, layout in arranged
            }
            if flight.sender in wells and flight.target in wells:
                ops += flights.draw(style, flight, now, wells[flight.sender][0], *wells[flight.target])
                self.next_change = 0
        if view.note:
            inside = self.first_well.inset(4 * style.unit, self.first_well.h / 8, 4 * style.unit, 0)
            ops += chrome.message(style, view.note, inside, faded(style.theme.frame, 0.85), style.theme.text)
        return ops

    def _arrange(
        self, style: PixelStyle, fields: tuple[Field, ...], area: Box
    ) -> list[tuple[Field, hud.WellLayout]]:
        def plan(field: Field, place: Box, has_panels: bool = True) -> tuple[Field, hud.WellLayout]:
            return field, hud.plan(
                style, field.rules, place, has_panels and bool(field.panels), bool(field.caption)
            )

        if len(fields) < 2:
            return [plan(field, area) for field in fields]
        is_wide = area.w > area.h * 1.25
        target = next((field for field in fields if field.is_target), None)
        if target and is_wide and style.short:
            own = area.inset(0, 0, area.w * 0.27, 0)
            return [plan(fields[0], own), plan(target, area.inset(own.w, area.h * 0.25, 0, 0))]
        if len(fields) > 2 and (is_wide or not target):
            own = area.inset(0, 0, area.w * 0.5, 0) if is_wide else area.inset(0, area.h * 0.3, 0, 0)
            rest = area.inset(own.w, 0, 0, 0) if is_wide else area.inset(0, 0, 0, own.h)
            places = _grid(rest.inset(0, 0, hud.CORNER * style.unit, 0), len(fields) - 1, fields[0].rules)
            return [plan(*pair) for pair in zip(fields, [own, *places], strict=True)]
        if is_wide:
            half = area.w / 2 + 2 * style.unit
            return [plan(fields[0], area.inset(0, 0, half, 0)), plan(fields[1], area.inset(half, 0, 0, 0))]
        # Upright, the other player's well or the target's is small, and goes under the queue.
        (mine, layout), other = plan(fields[0], area), target or fields[1]
        column, below = layout.right, 0.0
        if panels := mine.panels:
            if column.h - hud.queue_height(style, layout, panels) < 2.4 * column.w + 28 * style.unit:
                panels = panels._replace(previews=panels.previews[:2])
            mine, below = mine._replace(panels=panels), hud.queue_height(style, layout, panels)
        corner = box(column.x, column.y + below, column.w, max(column.h - below, 60 * style.unit))
        return [
            (mine, layout),
            plan(other._replace(caption=other.short_caption), corner, has_panels=False),
        ]

    def _banner_over(self, style: PixelStyle, text: str, place: Box, now: float) -> Op:
        sprite, opacity = (
            chrome.banner(style, text, place),
            self._fade(style, now, self._banner[1], float("inf")),
        )
        return sprite.at(place.x, place.y + place.h * 2 // 5 - sprite.h // 2, 0.5 + opacity / 2)

    def _fade(self, style: PixelStyle, now: float, start: float, lasts: float) -> float:
        if not style.effects:
            return 1
        opacity = min(1, (now - start) / ENTRANCE + 0.3, (start + lasts - now) / EXIT)
        self.next_change = min(self.next_change, 0 if opacity < 1 else start + lasts - EXIT + 0.001)
        return round(max(0, opacity), 2)


def _grid(area: Box, count: int, rules: Rules) -> list[Box]:
    """Equal places in rows, as many to a row as makes their wells largest."""

    def cell_size(columns: int) -> float:
        return min(
            area.w / columns / (rules.width + 3), area.h / math.ceil(count / columns) / (rules.height + 7)
        )

    columns = max(range(1, count + 1), key=cell_size)
    wide, high = area.w / columns, area.h / math.ceil(count / columns)
    places = (
        box(area.x + (n % columns) * wide, area.y + (n // columns) * high, wide, high) for n in range(count)
    )
    return [place.inset(wide * 0.06, 0, wide * 0.06, 0) for place in places]
