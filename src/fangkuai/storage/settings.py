"""The settings that the player has changed, as plain data. The app knows what they mean."""

from typing import Any

from ..formats import documents
from .store import Guard, Store

SETTINGS_KEY = "settings"


def read_settings(store: Store) -> dict[str, Any] | None:
    """None if there are none that this version can read."""
    return store.read(SETTINGS_KEY, parse_settings)


def parse_settings(text: str) -> dict[str, Any]:
    return documents.parse(text, "settings")[1]


def change_settings(store: Store, changes: dict[str, Any]) -> None:
    """Store changes on top of what is there. Settings that could not be read are never written over."""
    stored, text = read_settings(store), store.get(SETTINGS_KEY)
    if stored is not None or text is None:
        changed = documents.dumps("settings", (stored or {}) | changes)
        store.write({SETTINGS_KEY: changed}, Guard(SETTINGS_KEY, text or ""))
