"""How rooms are put into words, for screens and commands alike."""

from ..net.messages import MOST_MEMBERS, Member, Platform, Reason, RoomError
from . import standings, texts
from .texts import _, later, plural

FAILURES: dict[Reason, tuple[str, str]] = {
    "no_room": (
        later("No such room"),
        later("Check the code, or ask for a new link: the room may have closed."),
    ),
    "full": (later("The room is full"), later("It holds {most} people. Try again when someone has left.")),
    "version": (
        later("Another version"),
        later("The server runs another version of Fangkuai. Update, or open the link in a browser."),
    ),
    "busy": (
        later("No space for a new room"),
        later("Join a room that is open there with its full link, or try again later."),
    ),
    "crowded": (
        later("Too many connections"),
        later("Close some rooms or tabs on your network, and try again."),
    ),
    "guessing": (later("Too many tries"), later("Wait a minute, check the code, and try again.")),
    "flood": (
        later("Put out of the room"),
        later("This program sent too much too quickly. You can join again."),
    ),
    "broken": (
        later("Put out of the room"),
        later("The server refused what this program sent. You can join again."),
    ),
    "removed": (later("Removed from the room"), later("The host has removed you.")),
    "moved": (later("Playing elsewhere"), later("Your seat is now in another tab. Go on there.")),
    "idle": (later("The room has closed"), later("Nothing happened in it for a long time. Open a new one.")),
    "closed": (
        later("The room has closed"),
        later("Its host or its server has stopped. Ask for a new link."),
    ),
    "bad_link": (
        later("That is not a room's link"),
        later("A link looks like 192.168.1.7:8420/K7QX2M9D. Its code has no 0, O, 1, I or L."),
    ),
    "no_server": (later("The code is not enough"), later("Type the whole link the first time.")),
    "cannot_host": (
        later("Cannot host a room"),
        later("The server on this computer has stopped. Try again, or join a friend's."),
    ),
    "unreached": (
        later("Server not reached"),
        later("Check the link. Are you on the host's Wi-Fi? A firewall there may have to allow Python."),
    ),
    "lost": (
        later("The server was lost"),
        later("It has not answered for half a minute. Check your connection."),
    ),
    "garbled": (
        later("The room cannot be trusted"),
        later("Its server sent something wrong, so you have left."),
    ),
}
PLATFORMS: dict[Platform, str] = {
    "window": later("Window"),
    "terminal": later("Terminal"),
    "browser": later("Browser"),
    "phone": later("Phone"),
    "program": later("Program"),
}
LEVEL_LABELS = (
    later("Best"),
    later("Beginner"),
    later("Casual"),
    later("Skilled"),
    later("Expert"),
    later("Master"),
)


def failure(error: RoomError) -> tuple[str, str]:
    """What happened, and what to do."""
    title, advice = FAILURES[error.reason]
    detail = f" ({texts.printable(error.detail)})" if error.detail else ""
    return _(title), _(advice, most=MOST_MEMBERS) + detail


def in_one_line(error: RoomError) -> str:
    title, advice = failure(error)
    return _("{title}. {advice}", title=title, advice=advice)


def about(member: Member, is_host: bool, is_own: bool) -> str:
    """The most important first, as a narrow screen cuts it."""
    words = [
        _(LEVEL_LABELS[member.bot]) if member.bot is not None else "",
        plural("{count} win", "{count} wins", count=member.wins) if member.wins else "",
        _("Host") if is_host else "",
        standings.handicap(member.handicap),
        _("{count} ms", count=member.delay_ms) if member.delay_ms is not None else "",
        _(PLATFORMS[member.platform]) if member.bot is None and not is_own else "",
    ]
    return " · ".join(filter(None, words))
