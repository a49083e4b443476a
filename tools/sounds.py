"""Synthesise the game's effects and music as Ogg Vorbis files.

Usage: python tools/sounds.py

The effects keep to the tune's key, F major. All levels are set for playing at one and the same volume.
"""

from pathlib import Path

import music
import numpy as np
import soundfile
from synth import (
    RATE,
    Instrument,
    Signal,
    band,
    bell,
    brush,
    fade,
    gain,
    glide,
    hertz,
    mallet,
    mix,
    piano,
    pluck,
    reverb,
)

SOUNDS = Path(__file__).resolve().parents[1] / "src/fangkuai/assets/sounds"
MUSIC_DECIBELS = -26
COMBO_NOTES = ("C5", "D5", "F5", "G5", "A5", "C6", "D6", "F6")


def run(instrument: Instrument, notes: str, step: float, ring: float) -> Signal:
    """Notes struck `step` seconds apart."""
    return mix((index * step, instrument(hertz(note), ring)) for index, note in enumerate(notes.split()))


def slide(start: str, end: str, seconds: float) -> Signal:
    return glide(hertz(start), hertz(end), seconds)


def layer(*signals: Signal) -> Signal:
    return mix((0, signal) for signal in signals)


def roomy(signal: Signal, seconds: float = 0.5) -> Signal:
    padded = np.pad(signal, (0, round(seconds * RATE)))
    wet = padded + 0.25 * reverb(padded, seconds)
    end = np.flatnonzero(np.abs(wet) > gain(-55) * np.abs(wet).max())[-1]
    return fade(wet[:end], 0.0005, 0.04)


def clear(notes: str, ring: float, *under: Signal) -> Signal:
    return roomy(
        layer(run(bell, notes, 0.04, ring), 0.3 * brush(ring * 0.7, 2000, 6000, attack=0.02), *under)
    )


def fanfare(notes: str, step: float, chord: str) -> Signal:
    """A run whose last note lands on a chord."""
    landing = step * (len(notes.split()) - 1)
    return roomy(
        mix([(0, run(bell, notes, step, 0.8)), (landing, 0.35 * run(piano, chord, 0.015, 0.8))]), 0.9
    )


def effects() -> dict[str, tuple[float, Signal]]:
    """Each effect with its loudness in decibels: the more often it plays, the quieter it is."""
    boom = slide("F3", "F2", 0.35)
    knock = layer(slide("F4", "F2", 0.17), 0.55 * mallet(hertz("F4"), 0.08), 0.7 * brush(0.06, 500, 3000))
    rumble = layer(slide("D3", "D2", 0.22), 0.5 * mallet(hertz("D4"), 0.1), 0.9 * brush(0.2, 150, 1100))
    combos = {
        f"combo{count}": (-25 + count / 2, roomy(layer(mallet(hertz(note), 0.3), pluck(hertz(note), 0.05))))
        for count, note in enumerate(COMBO_NOTES, 1)
    }
    return combos | {
        "soft": (-42, mallet(hertz("F4"), 0.03)),
        "move": (-34, layer(mallet(hertz("C5"), 0.04), 0.3 * brush(0.015, 1500, 4000))),
        "turn": (-31, slide("D5", "G5", 0.065)),
        "spin": (-25, roomy(layer(slide("F4", "F5", 0.12), 0.6 * run(mallet, "C6 F6", 0.04, 0.14)))),
        "lock": (-30, layer(slide("C4", "F3", 0.08), 0.5 * mallet(hertz("F4"), 0.06))),
        "drop": (-24, knock),
        "hold": (-28, layer(run(mallet, "G4 D5", 0.045, 0.1), 0.7 * brush(0.13, 900, 3000, attack=0.03))),
        "clear1": (-22, clear("F5 A5", 0.3)),
        "clear2": (-21, clear("F5 A5 C6", 0.38)),
        "clear3": (-20, clear("F5 A5 C6 D6", 0.46)),
        "clear4": (-17, clear("C5 F5 A5 C6 F6 A6", 0.7, boom, 0.35 * run(piano, "F3 C4 A4", 0.01, 0.4))),
        "spin_clear": (-18, clear("G5 D5 A5 G5 D6 G6", 0.6, 0.7 * boom, slide("D4", "D5", 0.25))),
        "perfect": (-16, fanfare("F5 G5 A5 C6 D6 F6 G6 A6", 0.06, "F3 C4 G4 A4 C5")),
        "level": (-20, roomy(run(mallet, "C5 F5 G5 C6", 0.085, 0.45))),
        "danger": (-24, roomy(run(pluck, "D4 A3 D4 A3", 0.13, 0.02))),
        "garbage": (-23, mix([(0, rumble), (0.07, 0.6 * rumble)])),
        "count": (-23, mallet(hertz("C5"), 0.22)),
        "go": (-19, roomy(run(bell, "F4 F5 A5 C6", 0.006, 0.55))),
        "win": (-17, fanfare("C5 F5 A5 G5 C6", 0.12, "F3 C4 F4 A4")),
        "lose": (
            -21,
            roomy(
                mix([(0, run(piano, "A4 F4 E4", 0.19, 0.12)), (0.57, run(piano, "D3 A3 D4", 0.02, 0.7) / 2)])
            ),
        ),
        "best": (-17, fanfare("A5 C6 F6 C6 D6 F6 A6", 0.09, "F3 C4 A4 D5 G5")),
        "undo": (-28, mix([(0, slide("A5", "D5", 0.08)), (0.055, slide("D5", "A4", 0.1))])),
        "fault": (-27, run(mallet, "Bb3 A3", 0.075, 0.13)),
        "focus": (-33, mallet(hertz("A5"), 0.055)),
        "accept": (-25, run(mallet, "F5 C6", 0.055, 0.18)),
        "back": (-28, run(mallet, "C5 F4", 0.055, 0.15)),
    }


def loudness(signal: Signal) -> float:
    """The root mean square of the loudest tenth of a second, with the deep bass counting for less."""
    window = RATE // 10
    energy = np.cumsum(band(np.pad(signal, window), 100, 12_000) ** 2)
    return float(np.sqrt((energy[window:] - energy[:-window]).max() / window))


def write(name: str, signal: Signal, compression: float) -> None:
    """Ogg for the window, where it starts with no delay, and MP3 for browsers, which all decode it."""
    for suffix, options in {
        "ogg": {"compression_level": compression},
        "mp3": {"compression_level": min(compression + 0.15, 0.999), "bitrate_mode": "VARIABLE"},
    }.items():
        with soundfile.SoundFile(SOUNDS / f"{name}.{suffix}", "w", RATE, signal.ndim, **options) as file:
            for start in range(0, len(signal), RATE):  # The encoder overflows its stack on one long write.
                file.write(signal[start : start + RATE])


def main() -> None:
    SOUNDS.mkdir(parents=True, exist_ok=True)
    for name, (decibels, signal) in effects().items():
        # The silence after it gives the codec's ringing room to die away.
        write(name, np.pad(signal, (0, RATE // 100)) * gain(decibels) / loudness(signal), compression=0.5)
    tune = music.render()
    write("music", tune * gain(MUSIC_DECIBELS) / np.sqrt(np.mean(tune**2)), compression=1)


if __name__ == "__main__":
    main()
