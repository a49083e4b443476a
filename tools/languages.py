"""Bring each language's `.po` file up to date with the game's texts, and compile it to `.mo`.

Usage: python tools/languages.py [NEW_LANGUAGE]
"""

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

from fangkuai import Rules
from fangkuai.app import texts
from fangkuai.modes import files

FOLDER = texts.ASSETS / "languages"
MARKERS = {"_": None, "later": None, "Phrase": None, "plural": (1, 2), "counted": (1, 2)}


def english() -> Iterator[str | tuple[str, str]]:
    yield texts.OWN_NAME
    for _file, _line, text, *_rest in extract.extract_from_dir(texts.ASSETS.parent, keywords=MARKERS):
        yield text
    for rules in map(Rules.load, files.names()):
        yield from (
            rules.title,
            rules.about,
            rules.origin,
            *(option.label for option in rules.options.values()),
        )
        yield from (
            name.capitalize() for option in rules.options for name in rules.choices(option) if name.isalpha()
        )


def updated(path: Path) -> Catalog:
    """Texts that have gone are dropped, and new ones have no translation yet."""
    catalog = Catalog(path.stem, project="Fangkuai", fuzzy=False)
    if path.exists():
        catalog = pofile.read_po(BytesIO(path.read_bytes()))
    template = Catalog(creation_date=catalog.creation_date)
    for text in filter(None, english()):
        template.add(text)
    catalog.update(template, no_fuzzy_matching=True)
    return catalog


def written(catalog: Catalog) -> dict[str, bytes]:
    """By the suffix of the file."""
    source, compiled = BytesIO(), BytesIO()
    pofile.write_po(source, catalog, width=110, ignore_obsolete=True, sort_output=True)
    mofile.write_mo(compiled, catalog)
    return {".po": source.getvalue(), ".mo": compiled.getvalue()}


if __name__ == "__main__":
    for path in {*FOLDER.glob("*.po"), *(FOLDER / f"{name}.po" for name in sys.argv[1:])}:
        catalog = updated(path)
        for suffix, content in written(catalog).items():
            path.with_suffix(suffix).write_bytes(content)
        missing = [message.id for message in catalog if not (message.string and all(message.string))]
        print(f"{path.name}: {len(missing)} to translate", *missing, sep="\n  ")
