"""KeyEvent releases, in a real kitty with real key events."""

import re
import shlex
import time

from screens import needs
from terminal.terminals import GAME, kitty

pytestmark = needs("kitty", "Xvfb", "xdotool")


def columns(screen, glyph):
    """One for each cell of the well that is drawn with a character."""
    rows = re.findall("│(.{20})│", screen)
    return [x for row in rows for x in range(10) if row[2 * x] == glyph]


def test_held_keys_repeat_as_the_game_has_it(tmp_path):
    with kitty(tmp_path, [*GAME, "play", "zen", "--seed", "7"], NO_COLOR="1") as terminal:
        terminal.expect(lambda screen: re.search("0:0[1-9]", screen))
        terminal.xdotool("keydown", "Right")
        terminal.expect(lambda screen: 9 in columns(screen, "░"))
        # The keyboard now repeats Left or nothing. Only a game that knows Right is down goes back.
        terminal.xdotool("key", "Left")
        time.sleep(0.4)
        assert 9 in columns(terminal.screen(), "░")
        terminal.xdotool("keyup", "Right", "key", "Left")
        terminal.expect(lambda screen: max(columns(screen, "░")) == 8)

        terminal.xdotool("key", "ctrl+space", "alt+space", "keydown", "space")
        time.sleep(1.2)
        terminal.xdotool("keyup", "space")
        assert len(columns(terminal.screen(), "[")) == 4


@needs("setxkbmap", "bash")
def test_keys_go_by_position_and_ctrl_c_leaves_the_shell_its_keyboard(tmp_path):
    shell = f"{shlex.join([*GAME, 'play', 'zen', '--seed', '7'])}; read -p 'line?' l; echo \"<$l>\"; read"
    with kitty(tmp_path, ["bash", "-c", shell], "initial_window_width=140c", NO_COLOR="1") as terminal:
        terminal.run("setxkbmap", "fr")
        terminal.expect(lambda screen: re.search("0:0[1-9]", screen))
        terminal.xdotool("key", "w")  # It is where Z is on an American keyboard.
        terminal.expect(" W  Turn left")
        terminal.xdotool("key", "ctrl+c")
        terminal.expect("line?")
        terminal.xdotool("key", "o", "k", "Return")
        terminal.expect("<ok>")
