"""The real window, under Xvfb, with real key and mouse events."""

import locale
import subprocess
import sys
import time

import pygame
import pytest
from screens import needs, virtual_display
from windows import Session, until

from fangkuai.app.app import App
from fangkuai.app.screen import Open
from fangkuai.app.screens.name import NameEntry
from fangkuai.frontends.desktop.speaker import Speaker
from fangkuai.frontends.desktop.window import Desktop, Window
from fangkuai.storage import autosave
from fangkuai.storage.history import History
from fangkuai.storage.store import MemoryStore


@pytest.fixture
def session(tmp_path):
    with virtual_display() as display:
        yield Session(display, tmp_path)


@needs("Xvfb", "xdotool")
def test_enter_plays_a_kill_loses_nothing_and_the_result_is_kept(session):
    with session.running():
        until(session.highlight)
        session.send("key", "Return")
        session.drop_until(session.saved)
        pieces = session.saved().state.pieces
        session.send("key", "c", "keydown", "Left", "sleep", 0.7, "keyup", "Left", "key", "space")
        position = until(lambda: (now := session.saved()).state.pieces > pieces and now)
    assert position.state.held >= 0 and any(position.state.bits >> 11 * y & 1 for y in range(8))

    with session.running() as process:
        session.send("mousemove", *until(session.highlight), "click", 1)  # Continue
        until(lambda: session.read(autosave.saved_games)[0].players[0].position.clock.down == ())
        time.sleep(0.5)
        session.send("key", "Return")  # Resume
        session.drop_until(lambda: session.read(lambda store: store.count("game/")))
        until(session.highlight)  # Play again
        process.terminate()
        assert (process.wait(20), process.stderr.read()) == (0, "")
    [record] = session.read(lambda store: list(History(store).all()))
    replay = session.read(lambda store: History(store).recording(record)).rounds[0].replays[0]
    assert replay.playback_after(position.state.pieces).game.colors == position.colors
    assert replay.verify().score == record.score > 0 and session.saved() is None


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    window = Window(App(Desktop(MemoryStore())))
    window.app.update(0)
    yield window
    pygame.display.quit()


def test_an_input_method_gets_the_keys_only_in_the_name_field(window, monkeypatch):
    calls = []
    for name in ("start_text_input", "stop_text_input"):
        monkeypatch.setattr(pygame.key, name, lambda name=name: calls.append(name))
    window.show()
    (
        window.app.follow(window.app.screen.choose(-3 % len(window.app.screen.page.items))),
        window.app.follow(window.app.screen.choose(0)),
        window.show(),
    )
    window.handle(pygame.Event(pygame.TEXTINPUT, text="小明"))
    window.app.key("Enter", True), window.show()
    assert (calls, window.app.context.settings.name) == (
        ["stop_text_input", "start_text_input", "stop_text_input"],
        "小明",
    )


def test_a_stick_acts_once_for_each_tilt(window):
    for value in (25_000, 30_000, 15_000, 22_000, 0, 25_000):
        window.handle(
            pygame.Event(
                pygame.CONTROLLERAXISMOTION, instance_id=0, axis=pygame.CONTROLLER_AXIS_LEFTY, value=value
            )
        )
    assert (window.app.screen.focus, window.app.context.keys.device) == (3, "pad")


@needs("Xvfb", "setxkbmap")
def test_keys_are_shown_as_the_layout_labels_them(session):
    subprocess.run(["setxkbmap", "fr"], env=session.environment, check=True)
    script = "from fangkuai.frontends.desktop.window import *; has_display(); print(keys.labels())"
    printed = subprocess.check_output([sys.executable, "-c", script], env=session.environment, text=True)
    assert "'KeyZ': 'w'" in printed and "'KeyA': 'q'" in printed


def test_the_audio_device_closes_in_a_silent_rest_and_opens_for_the_next_sound(window, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    speaker, app = Speaker(), window.app
    speaker.follow(app.frame()), speaker.rest()
    assert pygame.mixer.music.get_busy()
    app.context.preferences.change("music", 0), speaker.follow(app.frame()), speaker.rest()
    assert not pygame.mixer.get_init()
    app.context.outbox.play_sound("win"), speaker.follow(app.frame())
    assert pygame.mixer.get_busy() and not pygame.mixer.music.get_busy()
    speaker.rest()


def test_keys_inside_a_composition_are_the_input_methods_and_its_text_shows(window):
    app = window.app
    app.follow(Open(NameEntry(app.context))), app.type("A")
    window.handle(pygame.Event(pygame.TEXTEDITING, text="xiao"))
    for scancode in (pygame.KSCAN_BACKSPACE, pygame.KSCAN_RETURN):
        window.handle(pygame.Event(pygame.KEYDOWN, scancode=scancode, key=0, mod=0))
    window.show()
    assert "Axiao" in [getattr(op, "text", "") for op in window.stage.scene.ops]
    window.handle(pygame.Event(pygame.TEXTINPUT, text="小"))
    assert app.view().page.entry == ("A小", 2, "")


def test_off_x11_the_locale_is_left_alone(window, monkeypatch):
    def refuse(*_):
        raise locale.Error("unsupported locale setting")

    monkeypatch.setattr(locale, "setlocale", refuse)
    assert Window(window.app).window.title == "Fangkuai"


def test_at_rest_with_a_pad_it_sleeps_outside_sdl(window, monkeypatch):
    naps = []
    monkeypatch.setattr(
        time,
        "sleep",
        lambda seconds: (naps.append(seconds), pygame.event.post(pygame.Event(pygame.USEREVENT))),
    )
    window.app.suspend("focus", True), window.show(), window.show(), pygame.event.clear()
    window._pads = {0: object()}
    window._wait(woke=0)
    assert naps == [0.03]
