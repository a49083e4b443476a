"""Writes docs/images/terminal.png: a screenshot of the game in kitty, on a virtual display.

The bot plays up to a T-spin. The real command then continues that saved game, and real keys finish the move.
It needs kitty, Xvfb, xdotool and ImageMagick.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fangkuai import Game, Locked
from fangkuai.bot.pilot import seat_bots
from fangkuai.match.participants import FLAWLESS, Participant
from fangkuai.storage.autosave import Autosave
from fangkuai.storage.session import Session
from fangkuai.storage.sqlite.database import Database

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))

from terminal.terminals import GAME, kitty  # noqa: E402

OUT = ROOT / "docs" / "images" / "terminal.png"
SEEDS, LINES, LEAST_STACK = range(30), range(14, 40), 7
LOOKS = ("font_family=DejaVu Sans Mono", "font_size=15", "window_padding_width=14", "background=#151A35")


def new_session(seed: int) -> Session:
    game = Game("marathon", seed=seed)
    return Session.begin(game.rules, game.setup, Participant(bot=FLAWLESS))


def steps(session: Session) -> Iterator[list[Locked]]:
    """Let the bot play, and yield the locks of each step."""
    seat_bots(session.match)
    while not session.match.over:
        while session.match.busy:
            session.match.think()
        report = session.match.advance(max(1, session.match.wait))
        yield [event for _player, event in report if isinstance(event, Locked)]


def find_a_spin() -> tuple[int, int]:
    """A seed, and how many steps of its game come before the lock."""
    for seed in SEEDS:
        session = new_session(seed)
        game = session.game
        for number, locks in enumerate(steps(session)):
            worth_showing = game.lines in LINES and len(game.board.rows) >= LEAST_STACK
            if worth_showing and any(lock.spin == "full" and lock.back_to_back for lock in locks):
                return seed, number
            if game.lines >= LINES.stop:
                break
    raise SystemExit("the bot made no T-spin on a tall stack; try other seeds")


def save_game(folder: Path) -> None:
    seed, before = find_a_spin()
    session, store = new_session(seed), Database(folder / "fangkuai.db")
    for _step in islice(steps(session), before):
        pass
    session.match.participants = (Participant(),)
    Autosave(store, session).save()
    store.close()


def main() -> None:
    OUT.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        save_game(Path(name))
        with kitty(Path(name), GAME, *LOOKS) as terminal:
            for shown in ("Continue", "Resume"):
                terminal.expect(shown)
                terminal.xdotool("key", "Return")
            time.sleep(1.35)  # The countdown.
            terminal.xdotool("key", "space", "key", "--delay", "40", *["Down"] * 4)
            time.sleep(0.4)
            terminal.run("import", "-window", terminal.window, "-strip", str(OUT))
    print(OUT)


if __name__ == "__main__":
    main()
