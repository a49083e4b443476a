from pathlib import Path

import numpy as np
import pygame
import pytest
import soundfile

SOUNDS = Path(__file__).parents[1] / "src/fangkuai/assets/sounds"
MUSIC = SOUNDS / "music.ogg"
EFFECTS = sorted(set(SOUNDS.glob("*.ogg")) - {MUSIC})


def read(name):
    return soundfile.read(SOUNDS / f"{name}.ogg")[0]


def test_the_mixer_loads_every_file_whole(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.mixer.init()
    try:
        for path in [MUSIC, *EFFECTS]:
            assert pygame.mixer.Sound(path).get_length() == pytest.approx(
                soundfile.info(path).duration, abs=0.005
            )
    finally:
        pygame.mixer.quit()


@pytest.mark.parametrize("path", EFFECTS, ids=lambda path: path.stem)
def test_an_effect_starts_at_once_and_neither_clicks_nor_clips(path):
    samples, rate = soundfile.read(path)
    level = np.abs(samples)
    assert 0.02 < level.max() < 0.6
    assert level[: rate * 3 // 1000].max() > level.max() / 10
    assert max(level[0], level[-1]) < 0.01


def test_frequent_effects_are_quieter():
    names = ["soft", "move", "turn", "drop", "clear1", "clear2", "clear3", "clear4", "perfect"]
    assert all(np.diff([np.sum(read(name) ** 2) for name in names]) > 0)


def test_combos_rise():
    pitches = [np.abs(np.fft.rfft(read(f"combo{count}"), 2**15)).argmax() for count in range(1, 9)]
    assert all(np.diff(pitches) > 0)


def test_the_music_loops_without_a_seam_and_leaves_room_for_effects():
    samples, rate = soundfile.read(MUSIC)
    assert 90 < len(samples) / rate < 130
    assert np.abs(samples).max() < 0.4
    assert np.abs(samples[0] - samples[-1]).max() < 0.002
    assert min(samples[: rate // 100].std(), samples[-rate // 100 :].std()) > 0.002  # No gap either.


def test_the_files_are_small():
    assert MUSIC.stat().st_size < 650_000
    assert sum(path.stat().st_size for path in EFFECTS) < 250_000
