"""From what terminals send to keys."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fangkuai.frontends.terminal.console import has_character
from fangkuai.frontends.terminal.keys import CONTROL, LONGEST_PASTE, Decoder, Focus, KeyEvent
from fangkuai.frontends.terminal.repeats import Repeats

GRANTED = "\x1b[?31u"


def decode(*chunks):
    decoder = Decoder()
    return [event for chunk in chunks for event in decoder.feed(chunk)]


@pytest.mark.parametrize(
    ("sent", "event"),
    [
        ("x", KeyEvent("KeyX", text="x")),
        ("X", KeyEvent("KeyX", text="X")),
        ("/", KeyEvent("Slash", text="/")),
        ("明", KeyEvent("", text="明")),
        ("\r", KeyEvent("Enter")),
        ("\x7f", KeyEvent("Backspace")),
        ("\x03", KeyEvent("KeyC", chord=CONTROL)),
        ("\x1bx", KeyEvent("KeyX", chord=2, text="x")),
        ("\x1b[D", KeyEvent("ArrowLeft")),
        ("\x1bOA", KeyEvent("ArrowUp")),
        ("\x1b[1;5C", KeyEvent("ArrowRight", chord=CONTROL)),
        ("\x1b[6~", KeyEvent("PageDown")),
        ("\x1b[23~", KeyEvent("F11")),
        ("\x1b[O", Focus(False)),
        ("\x1b[200~a\x1b[Db\n\x1b[201~", KeyEvent("", text="a\x1b[Db")),
        (GRANTED + "\x1b[D", KeyEvent("ArrowLeft", "down")),
        (GRANTED + "\x1b[1;129:3D", KeyEvent("ArrowLeft", "up")),  # With Num Lock on.
        (GRANTED + "\x1b[27u", KeyEvent("Escape", "down")),
        (GRANTED + "\x1b[57441;2u", KeyEvent("ShiftLeft", "down")),
        (GRANTED + "\x1b[57421u", KeyEvent("Numpad9", "down")),
        (GRANTED + "\x1b[119::122;;119u", KeyEvent("KeyZ", "down", text="w", label="w")),  # AZERTY.
        (GRANTED + "\x1b[0;;23567:26126u", KeyEvent("", "down", text="小明")),
        (GRANTED + "x", KeyEvent("KeyX", text="x")),  # From an input method, so no release will follow.
        ("\x1b[?1u\x1b[D", KeyEvent("ArrowLeft")),  # The protocol, but without releases.
    ],
)
def test_input_reads_the_same_however_it_is_split(sent, event):
    assert decode(sent) == decode(*sent) == [event]


def test_a_lone_escape_is_the_key_once_nothing_follows():
    decoder = Decoder()
    assert not list(decoder.feed("\x1b"))
    assert decoder.is_waiting
    assert decoder.expire() == [KeyEvent("Escape")]
    assert not decoder.is_waiting


def test_reports_are_not_keys():
    assert not [key for key in decode("\x1b[?2026;2$y\x1b[?62;c\x1b[[A") if key.code]


def test_a_huge_paste_is_cut_short_and_presses_nothing():
    assert decode("\x1b[200~", *["x " * 2000] * 50, "\x1b[20", "1~") == [
        KeyEvent("", text="x " * (LONGEST_PASTE // 2))
    ]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"\x1b[O;:?u~A0İ\x00", "\x1b[", "9" * 30, "55296"])))
def test_no_noise_stops_the_keys_after_it(noise):
    assert decode("".join(noise), "~", "\x1b[D")[-1] == KeyEvent("ArrowLeft")


def acted_on(presses):
    """The codes that get through, of presses at so many milliseconds."""
    repeats, keys = Repeats(), []
    for milliseconds, code in presses:
        if repeats.due and repeats.due <= milliseconds * 1000:
            keys += repeats.expire()
        keys += repeats.sift(KeyEvent(code), milliseconds * 1000, ["Space"])
    return [key.code for key in [*keys, *repeats.expire()]]


@pytest.mark.parametrize(("delay", "interval"), [(250, 33), (500, 30), (660, 40)])
def test_a_held_drop_key_drops_once(delay, interval):
    assert acted_on([(0, "Space"), *((delay + n * interval, "Space") for n in range(40))]) == ["Space"]


@pytest.mark.parametrize(
    "presses",
    [
        [(n * 300, "Space") for n in range(5)],
        [(n * 120, "Space") for n in range(5)],
        [(n * 30, "ArrowLeft") for n in range(5)],
        [(0, "Space"), (300, "Space"), (320, "ArrowLeft"), (340, "Space")],
    ],
)
def test_every_other_press_counts_in_its_order(presses):
    assert acted_on(presses) == [code for _time, code in presses]


@pytest.mark.parametrize(("character", "is_ready"), [("\0", False), ("c", True)])
def test_on_windows_a_bare_shift_is_taken_out_and_not_waited_on(character, is_ready):
    events = [SimpleNamespace(Event=SimpleNamespace(KeyEvent=SimpleNamespace(uChar=character)))]
    assert has_character(SimpleNamespace(peek=lambda: events[0], read=events.pop)) == bool(events) == is_ready
