"""The files of the site, by their paths.

All but the few at the top lie in folders that are named for their content. A browser may keep those for
ever, and can never mix two builds.
"""

import json
from html import escape
from pathlib import Path
from string import Template

from ...app import texts, wording
from ...app.themes import THEMES
from ...render.pixels.lettering import FONTS
from ...render.pixels.ops import BASELINE
from . import runtime
from .archives import digest, python_archives

Site = dict[str, bytes]
STATIC = Path(__file__).with_name("static")
MEDIA = ("fonts/*.ttf", "fonts/OFL.txt", "sounds/*.mp3", "icons/*.png")
LARGEST_FILE = 2**30
"""That a page opens. It holds the whole of it in memory."""
TITLE = "Fangkuai 方块"


def build(server: str = "./") -> Site:
    """`server` is where its rooms are, if anywhere."""
    pyodide = runtime.fetch()
    archives = python_archives(pyodide)
    engine = {
        name.replace(".mjs", ".js"): (pyodide / name).read_bytes()  # Some hosts know no type for .mjs.
        for name in runtime.HASHES
        if not name.endswith(".zip")
    }
    scripts = {path.name: path.read_bytes() for path in STATIC.glob("*.js") if path.name != "sw.js"}
    groups = {
        "pyodide": engine | {"stdlib.zip": archives["stdlib.zip"]},
        "media": {path.name: path.read_bytes() for pattern in MEDIA for path in texts.ASSETS.glob(pattern)},
        "game": scripts | {"game.zip": archives["game.zip"]},
    }
    folders = {group: f"{group}-{digest(files)}/" for group, files in groups.items()}
    site = {folders[group] + name: groups[group][name] for group in groups for name in sorted(groups[group])}
    site["manifest.webmanifest"] = _manifest(folders["media"])
    site["NOTICE.txt"] = _filled("NOTICE.txt", version=runtime.VERSION, **folders)
    sources = {name: (STATIC / name).read_bytes() for name in ("index.html", "sw.js")}
    name = digest(site | sources | {"server": server.encode()})
    page = _page(name, site, folders, [name for name in groups["media"] if name.endswith(".mp3")], server)
    offline = {"name": name, "files": ["./", *site]}
    worker = f"const BUILD = {json.dumps(offline)};\n".encode() + (STATIC / "sw.js").read_bytes()
    return site | {"index.html": page, "sw.js": worker}


def notice(text: str) -> Site:
    """In place of the site: a page that says something in each language, and looks again by itself."""
    lines = (f"<p>{escape(texts.translations(language).gettext(text))}</p>" for language in texts.languages())
    return {
        "index.html": _filled("notice.html", title=TITLE, lines="".join(lines), **THEMES["dark"]._asdict())
    }


def _page(name: str, site: Site, folders: dict[str, str], sounds: list[str], server: str) -> bytes:
    words = {
        language: [
            texts.translations(language).gettext(text) for text in (wording.LOADING, wording.CANNOT_START)
        ]
        for language in texts.languages()
    }
    facts = {
        **folders,
        "name": name,
        "server": server,
        "abi": runtime.ABI,
        "largest": LARGEST_FILE,
        "baseline": BASELINE,
        "fonts": [FONTS[bold].name for bold in (False, True)],
        "sounds": sorted(sounds),
        "bytes": sum(
            len(content) for name, content in site.items() if name.endswith((".wasm", ".zip", ".ttf"))
        ),
        "words": words,
    }
    values = {
        "title": TITLE,
        "build": json.dumps(facts).replace("<", "\\u003c"),
        "preloads": "\n".join(
            f'<link rel="modulepreload" href="{name}">' for name in site if name.endswith(".js")
        ),
    }
    return _filled("index.html", **values, **folders, **THEMES["dark"]._asdict())


def _manifest(media: str) -> bytes:
    icons = [
        {"src": f"{media}icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size, purpose in ((192, "any"), (512, "any"), (512, "maskable"))
    ]
    colors = dict.fromkeys(("background_color", "theme_color"), THEMES["dark"].ground)
    app = {"name": TITLE, "short_name": "Fangkuai", "start_url": "./", "display": "standalone"}
    return json.dumps({**app, **colors, "icons": icons}).encode()


def _filled(name: str, **values: object) -> bytes:
    return Template((STATIC / name).read_text(encoding="utf-8")).substitute(values).encode()
