"""The game's tune: 48 bars in F major, lightly swung.

A bar is eight quavers. In a melody "-" holds the note before it and "." is a rest. Notes and echoes
that ring past the last bar wrap round to the first, so the loop has no seam.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import synth
from synth import RATE, Instrument, Signal, hertz

BEAT = 60 / 105
SWING = 0.57  # The share of a beat that its first quaver takes.
QUAVERS = 8

# The bass's root and second note, then the notes above them.
CHORDS = {
    "Fmaj9": "F2 C2 A3 C4 E4 G4",
    "F9": "F2 C2 A3 C4 Eb4 G4",
    "Gm9": "G2 D2 F3 Bb3 D4 A4",
    "G9": "G2 D2 F3 B3 D4 A4",
    "Am7": "A1 E2 G3 C4 E4 A4",
    "A7": "A1 E2 G3 C#4 E4 A4",
    "Bbmaj7": "Bb1 F2 A3 D4 F4 A4",
    "Bbm6": "Bb1 F2 G3 Db4 F4 G4",
    "C9sus": "C2 G2 Bb3 D4 F4 G4",
    "C9": "C2 G2 Bb3 D4 E4 G4",
    "Dm7": "D2 A2 A3 C4 F4 A4",
}

Bars = list[tuple[str, str]]  # Each bar's chord and melody.
INTRO: Bars = [
    ("Fmaj9", ". . . . . . . ."),
    ("Dm7", ". . . . . A4 C5 D5"),
    ("Gm9", "A4 - - - . . . ."),
    ("C9sus", ". . . . . . . ."),
]
THEME: Bars = [
    ("Bbmaj7", ". D5 F5 A5 - - G5 F5"),
    ("Am7", "E5 - - C5 - - . ."),
    ("Gm9", ". Bb4 D5 F5 - - E5 D5"),
    ("Fmaj9", "C5 - - A4 - - . ."),
]
QUESTION: Bars = [
    ("Bbmaj7", ". D5 F5 A5 - C6 A5 F5"),
    ("Am7", "G5 - - E5 - C5 D5 E5"),
    ("Dm7", "F5 - E5 D5 - - A4 C5"),
    ("C9sus", "D5 - - - . . . ."),
]
ANSWER: Bars = [
    ("Gm9", ". D5 F5 A5 - Bb5 A5 F5"),
    ("C9", "G5 - - D5 - E5 - G5"),
    ("Fmaj9", "F5 - - - - - . ."),
    ("F9", ". . . . . C5 Eb5 G5"),
]
BRIDGE: Bars = [
    ("Bbmaj7", "A5 - - - - F5 G5 A5"),
    ("A7", "G5 - - E5 - - C#5 E5"),
    ("Dm7", "F5 - - - - D5 E5 F5"),
    ("G9", "A5 - - G5 - - . ."),
    ("Gm9", "Bb5 - - A5 - F5 - D5"),
    ("Am7", "E5 - - G5 - - C5 -"),
    ("Bbm6", "Db5 - - F5 - - G5 -"),
    ("C9sus", "G5 - - - - - . ."),
]
LULL: Bars = [
    ("Dm7", ". . A5 - - - D5 -"),
    ("Am7", "E5 - - - . . . ."),
    ("Bbmaj7", ". . F5 - - - D5 -"),
    ("Fmaj9", "C5 - - - . . . ."),
    ("Dm7", ". . A5 - - - C6 -"),
    ("G9", "B5 - - - G5 - - -"),
    ("Gm9", "A5 - - - F5 - - -"),
    ("C9", "E5 - - - . . . ."),
]
OUTRO: Bars = [
    ("Bbmaj7", "A5 - - F5 - - D5 -"),
    ("Bbm6", "Db5 - - - . . . ."),
    ("Am7", "C5 - - E5 - - G5 -"),
    ("C9sus", "F5 - - - . . . ."),
]


class Section(NamedTuple):
    bars: Bars
    lead: Instrument
    groove: bool = True
    arpeggio: bool = False
    pad: bool = False


SECTIONS = [
    Section(INTRO, synth.pluck, groove=False, arpeggio=True),
    Section(THEME + QUESTION, synth.piano),
    Section(THEME + ANSWER, synth.pluck, pad=True),
    Section(BRIDGE, synth.piano, arpeggio=True, pad=True),
    Section(LULL, synth.bell, groove=False, arpeggio=True, pad=True),
    Section(THEME + ANSWER, synth.piano, arpeggio=True),
    Section(OUTRO, synth.pluck, groove=False, pad=True),
]
BARS = sum(len(section.bars) for section in SECTIONS)


class Track(NamedTuple):
    decibels: float
    pan: float  # From -1 on the left to 1 on the right.
    echo: float


LEAD = Track(-4, 0.05, 0.4)
KEYS = Track(-12, -0.3, 0.35)
ARPEGGIO = Track(-11, 0.45, 0.45)
PAD = Track(-21, 0, 0.7)
BASS = Track(-5, 0, 0)
KICK = Track(-3, 0, 0)
SNARE = Track(-2, -0.1, 0.25)
SHAKER = Track(-11, 0.3, 0.1)

Notes = Iterator[tuple[Track, float, Signal]]  # With the seconds from the start of the bar.


def at(quaver: int) -> float:
    return (quaver // 2 + quaver % 2 * SWING) * BEAT


def phrase(pattern: str) -> Iterator[tuple[str, float, float]]:
    """Each note of a bar's pattern, with its start and length in seconds."""
    for found in re.finditer(r"(\w[\w#]*)((?: -)*)", pattern):
        quaver = pattern.count(" ", 0, found.start())
        yield found[1], at(quaver), at(quaver + 1 + found[2].count("-")) - at(quaver)


def harmony(section: Section, chord: str, bar: int) -> Notes:
    pitches = [hertz(note) for note in CHORDS[chord].split()]
    if section.groove:
        keys = ("x - - x - - . .", "x - - - - x - .")[bar % 2]
        bass = ("0 - . 0 1 - - .", "0 - - . . 1 0 .")[bar % 2]
    else:
        keys, bass = "x - - - - - - .", "0 - - - - - - ."
    for index, start, length in phrase(bass):
        yield BASS, start, synth.bass(pitches[int(index)], length)
    for finger, pitch in enumerate(pitches[2:]):
        for _, start, length in phrase(keys):
            yield KEYS, start + finger * 0.011, synth.piano(pitch, length) * (0.75 if start else 1)
        if section.pad:
            yield PAD, 0, synth.pad(pitch, at(QUAVERS))
    if section.arpeggio:
        for index, start, length in phrase((". 2 3 4 5 - 4 .", ". 3 4 5 - 3 4 .")[bar % 2]):
            yield ARPEGGIO, start, synth.pluck(pitches[int(index)], length)


def drums(section: Section, bar: int) -> Notes:
    for quaver in range(QUAVERS):
        seed = bar * QUAVERS + quaver
        if section.groove or quaver % 2 == 0:
            yield SHAKER, at(quaver), synth.brush(0.08, 4000, 7500, seed, 0.008) * (0.6 if quaver % 2 else 1)
        if section.groove and quaver in ((0, 4), (0, 3, 5))[bar % 2]:
            yield KICK, at(quaver), synth.glide(130, hertz("A1"), 0.2) * (0.7 if quaver else 1)
        if section.groove and (quaver in (2, 6) or (quaver == 7 and bar % 4 == 3)):
            yield SNARE, at(quaver), synth.brush(0.22, 700, 4200, seed, 0.007) * (0.5 if quaver % 2 else 1)


def play(section: Section, chord: str, melody: str, bar: int) -> Notes:
    for note, start, length in phrase(melody):
        ring = 0.8 if section.lead is synth.bell else 0
        yield LEAD, start, section.lead(hertz(note), length + ring) * (1 if length > BEAT else 0.8)
    yield from harmony(section, chord, bar)
    yield from drums(section, bar)


def render() -> Signal:
    """The whole loop in stereo, at no particular level."""
    length = round(BARS * at(QUAVERS) * RATE)
    dry, send = np.zeros((length, 2)), np.zeros(length)
    touch = np.random.default_rng(0)  # No player strikes two notes alike.
    score = [(section, chord, melody) for section in SECTIONS for chord, melody in section.bars]
    for bar, (section, chord, melody) in enumerate(score):
        for track, start, signal in play(section, chord, melody, bar):
            first = round((at(bar * QUAVERS) + start + touch.uniform(0, 0.005)) * RATE)
            span = (first + np.arange(len(signal))) % length
            struck = signal * synth.gain(track.decibels + touch.uniform(-1, 1))
            dry[span] += np.outer(struck, np.sqrt([1 - track.pan, 1 + track.pan]))
            send[span] += struck * track.echo
    channels = [
        synth.band(dry[:, side] + synth.reverb(send, 2.2, seed=2 * side), 35, 9000) for side in (0, 1)
    ]
    return np.column_stack(channels)
