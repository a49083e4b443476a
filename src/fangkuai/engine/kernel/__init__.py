"""The rules as small functions over integers. `Game`, the bot and the lab all call them.

They keep to what Numba can compile: no negative shifts, `~` only under a mask, and no small integer shifted
past 62 bits.
"""
