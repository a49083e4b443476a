"""What the player takes out of the game: a file, or a board or a link on the clipboard."""

import time
from collections.abc import Callable
from pathlib import Path

from ..disk import write_whole
from ..errors import FangkuaiError
from ..formats.fumen import write_fumen
from ..game import Game
from .context import Context
from .texts import _


def hand_over(context: Context, subject: str, text: str) -> None:
    try:
        write_whole(path := new_download(context, subject), text.encode())
        context.outbox.tell(_("Saved as {place}", place=context.host.deliver(path)), urgent=True)
    except OSError as error:
        context.outbox.tell(_("Cannot save the file: {reason}", reason=error.strerror), urgent=True)


def copy_fumen(context: Context, game: Game) -> None:
    _copy(context, lambda: write_fumen(game.board), _("The board is on the clipboard, as a fumen code."))


def copy_link(context: Context, link: str) -> None:
    _copy(context, lambda: link, _("The link is on the clipboard."))


def _copy(context: Context, make: Callable[[], str], done: str) -> None:
    try:
        context.host.copy(text := make())
        unsure = _("Copied, if this terminal allows it: {code}", code=text)
        context.outbox.tell(done if context.host.confirms_copying else unsure, urgent=True)
    except FangkuaiError as error:
        context.outbox.tell(_("Cannot copy: {reason}", reason=error), urgent=True)


def new_download(context: Context, subject: str) -> Path:
    safe = "".join(character if character.isalnum() else "-" for character in subject[:40])
    context.host.downloads.mkdir(parents=True, exist_ok=True)
    return context.host.downloads / f"fangkuai-{safe}-{time.strftime('%Y%m%d-%H%M%S')}.json"
