"""Putting a store in order at a start, after damage or an update."""

from ..errors import FangkuaiError
from ..formats import documents
from . import autosave
from .history import TOTALS_KEY, History, load_record
from .settings import SETTINGS_KEY, parse_settings
from .store import Store

SALVAGED = "salvaged/"
"""The name of each file whose rows were taken in, with the time if it was damaged."""


def put_in_order(store: Store) -> None:
    """It takes a few reads, unless there is something to do."""
    _bring_back(store)
    autosave.forget_old_owners(store)
    History(store).mend(thorough=False)


def last_loss(store: Store) -> int:
    """When damage was last found, in milliseconds since 1970, or 0."""
    times = [value for _key, value in store.walk(SALVAGED)]
    times += [key.split("/")[1][:-6] for key, _value in store.walk("aside/")]
    return max((int(time) for time in times if time.isdecimal()), default=0)


def _bring_back(store: Store) -> None:
    """The first release set aside what was only too new for it. That returns, once it opens."""
    groups: dict[str, dict[str, str]] = {}
    for key, value in store.walk("aside/"):
        stamp, _, original = key.removeprefix("aside/").partition("/")
        if not original.startswith("replay/"):
            groups.setdefault(stamp, {})[original] = value
    for stamp, values in groups.items():
        try:
            changes = _restored(store, values)
        except FangkuaiError:
            continue
        store.write({**changes, **{f"aside/{stamp}/{key}": None for key in values if key in changes}})


def _restored(store: Store, values: dict[str, str]) -> dict[str, str | None]:
    """The changes that put back values which were set aside together. Raises if they do not open."""
    for key, text in values.items():
        if key == SETTINGS_KEY:
            since = parse_settings(current) if (current := store.get(key)) else {}
            return {key: documents.dumps("settings", parse_settings(text) | since)}
        if key.startswith("game/") and store.get(key) is None:
            load_record(text)
            return {key: text, TOTALS_KEY: None}
        if key.startswith("save/") and store.get(key) is None:
            head = autosave.load_head(text)
            autosave.assemble(head, autosave.parts(store, head) | values)
            return {**values}
    return {}
