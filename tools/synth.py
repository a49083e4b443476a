"""Instruments and studio effects for the game's sounds. A signal is an array of samples at RATE."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

RATE = 44_100
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}

Signal = NDArray[np.float64]
Instrument = Callable[[float, float], Signal]  # Takes hertz and seconds.


def hertz(note: str) -> float:
    """The pitch of a note such as A4, Bb3 or C#5."""
    semitone = SEMITONES[note[0]] + note.count("#") - note.count("b")
    return float(440 * 2 ** (int(note[-1]) - 4 + (semitone - 9) / 12))


def gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def clock(seconds: float) -> Signal:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def fade(signal: Signal, attack: float, release: float) -> Signal:
    """Ease a mono signal in and out, so that neither end clicks."""
    time = np.arange(len(signal)) / RATE
    ramps = np.minimum(time / attack, 1), np.minimum(time[::-1] / release, 1)
    return np.asarray(signal * (np.sin(ramps[0] * np.pi / 2) * np.sin(ramps[1] * np.pi / 2)) ** 2)


def mix(parts: Iterable[tuple[float, Signal]]) -> Signal:
    """Add up mono signals, each given with its start in seconds."""
    padded = [np.pad(signal, (round(start * RATE), 0)) for start, signal in parts]
    total = np.zeros(max(map(len, padded)))
    for signal in padded:
        total[: len(signal)] += signal
    return total


def band(signal: Signal, low: float, high: float) -> Signal:
    """Roll off what lies outside `low` to `high` hertz, treating the signal as a loop."""
    frequency = np.fft.rfftfreq(len(signal), 1 / RATE)
    response = frequency**2 / np.sqrt((low**4 + frequency**4) * (1 + (frequency / high) ** 6))
    return np.fft.irfft(np.fft.rfft(signal) * response, len(signal))


def noise(seconds: float, low: float, high: float, seed: int = 0) -> Signal:
    signal = band(np.random.default_rng(seed).normal(size=round(seconds * RATE)), low, high)
    return signal / float(np.abs(signal).max())


def reverb(signal: Signal, seconds: float, seed: int = 0) -> Signal:
    """The echo of a soft room that dies away in `seconds`. What passes the end wraps to the start."""
    time = clock(seconds)
    dark = noise(seconds, 220, 1800, seed) * gain(-60) ** (time / seconds)
    bright = noise(seconds, 1800, 5000, seed + 1) * gain(-120) ** (time / seconds)
    room = fade(dark + bright, 0.03, 0.05)
    room /= np.linalg.norm(room) * 3  # Its energy lies in a narrow band, where this makes the gain about 1.
    return np.fft.irfft(np.fft.rfft(signal) * np.fft.rfft(room, len(signal)), len(signal))


def _partials(pitch: float, seconds: float, partials: Iterable[tuple[float, float, float]]) -> Signal:
    """Dying sine waves, each given as its multiple of the pitch, its strength and its decay time."""
    time = clock(seconds)
    waves = [
        strength * np.sin(2 * np.pi * pitch * multiple * time) * np.exp(-time / decay)
        for multiple, strength, decay in partials
        if pitch * multiple < 10_000
    ]
    return np.asarray(np.sum(waves, axis=0))


def piano(pitch: float, seconds: float) -> Signal:
    """An electric piano: a frequency-modulated tone that mellows as it rings, and the ping of the tine."""
    time = clock(seconds + 0.18)
    phase = 2 * np.pi * pitch * time
    brightness = (0.35 + 0.9 * np.exp(-time / 0.3)) * min(1, (400 / pitch) ** 0.5)
    body = np.sin(phase + brightness * np.sin(phase)) * np.exp(-time / 1.3)
    return fade(body + _partials(pitch, seconds + 0.18, [(7, 0.04, 0.05)]), 0.004, 0.18)


def pluck(pitch: float, seconds: float) -> Signal:
    """A nylon string, whose high harmonics die first."""
    harmonics = [(n, np.sin(n * 0.7) / n**1.5 / 0.7, 0.55 / n**0.9) for n in range(1, 9)]
    return fade(_partials(pitch, seconds + 0.25, harmonics), 0.003, 0.25)


def mallet(pitch: float, seconds: float) -> Signal:
    """A wooden bar that has died away after `seconds`."""
    overtones = [(1, 1, seconds / 4), (2, 0.12, seconds / 6), (4, 0.2, seconds / 14)]
    return fade(_partials(pitch, seconds, overtones), 0.0015, seconds / 3)


def bell(pitch: float, seconds: float) -> Signal:
    """A small chime, shimmering because two of its partials beat."""
    ring = seconds / 3.5
    overtones = [
        (1, 0.8, ring),
        (1.003, 0.2, ring),
        (2, 0.22, ring / 2),
        (3, 0.08, ring / 3),
        (6, 0.03, 0.03),
    ]
    return fade(_partials(pitch, seconds, overtones), 0.002, seconds / 3)


def bass(pitch: float, seconds: float) -> Signal:
    """Round, with enough harmonics to be heard on a small speaker."""
    harmonics = [(1, 1, 1.2), (2, 0.55, 0.7), (3, 0.24, 0.4), (4, 0.1, 0.25), (5, 0.04, 0.15)]
    return fade(_partials(pitch, seconds, harmonics), 0.008, 0.07)


def pad(pitch: float, seconds: float) -> Signal:
    """A slow swell of slightly detuned voices."""
    voices = [(0.998, 0.3, 9), (1, 0.6, 9), (1.0025, 0.25, 9), (2.002, 0.2, 6), (2.997, 0.07, 4)]
    return fade(_partials(pitch, seconds + 0.4, voices), 0.7, 0.7)


def glide(start: float, end: float, seconds: float) -> Signal:
    """A dying tone that slides quickly from one pitch to another: a bubble going up, a thump going down."""
    progress = clock(seconds) / seconds
    phase = 2 * np.pi * np.cumsum(end + (start - end) * np.exp(-progress * 9)) / RATE
    return fade((np.sin(phase) + 0.18 * np.sin(2 * phase)) * np.exp(-progress * 4), 0.002, seconds / 3)


def brush(seconds: float, low: float, high: float, seed: int = 0, attack: float = 0.003) -> Signal:
    """A dying puff of noise."""
    return fade(noise(seconds, low, high, seed) * np.exp(-4 * clock(seconds) / seconds), attack, seconds / 3)
