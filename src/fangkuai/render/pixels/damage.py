"""What must be painted again, between one list of operations and the next."""

from collections.abc import Sequence

from .ops import Box, Op

Patch = tuple[Box, list[Op]]
"""A box to clip to, and all that touches it, from the back to the front."""
NEAR = 24
"""Changes this close are painted as one."""


def patches(before: Sequence[Op], after: Sequence[Op]) -> list[Patch]:
    """The first operation of a frame must be opaque and cover the screen."""
    if not before or before[0] != after[0]:
        return [(Box(*after[0][:4]), list(after))]
    areas: list[tuple[int, int, int, int]] = []
    for op in set(before).symmetric_difference(after):
        left, top, right, bottom = op.x, op.y, op.x + op.w, op.y + op.h
        apart = []
        for area in areas:
            if (
                left - NEAR < area[2]
                and area[0] < right + NEAR
                and top - NEAR < area[3]
                and area[1] < bottom + NEAR
            ):
                left, top = min(left, area[0]), min(top, area[1])
                right, bottom = max(right, area[2]), max(bottom, area[3])
            else:
                apart.append(area)
        areas = [*apart, (left, top, right, bottom)]
    return [
        (
            Box(left, top, right - left, bottom - top),
            [
                op
                for op in after
                if op.y < bottom and op.x < right and op.y + op.h > top and op.x + op.w > left
            ],
        )
        for left, top, right, bottom in areas
    ]
