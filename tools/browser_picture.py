"""Take the README's picture of a phone: a real game in Chromium, played on the touch buttons.

Usage: python tools/browser_picture.py
"""

import sys
from pathlib import Path

from fangkuai.frontends.web import site

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests"))
from rooms.servers import serving  # noqa: E402
from web.browsing import KEYS, PHONE, Tab, chromium, good_play  # noqa: E402

SEED, PIECES = 35, 50
LAST_PIECE = ["cw", "right", "right"]


def phone_picture(path: Path) -> None:
    with chromium() as browser, serving(site.build()) as server:
        tab = Tab(browser.new_context(**PHONE, device_scale_factor=2, locale="zh-CN"), server.url)
        tab.start(seed=SEED, queue="I")
        tab.tap("hold")
        places = {action: tab.place_of(action) for action in KEYS}
        for actions in [*good_play(PIECES, SEED), LAST_PIECE]:
            tab.until("game().piece")
            for action in actions:
                tab.page.touchscreen.tap(*places[action])
        tab.page.wait_for_timeout(5000)  # The piece falls into view, and the last effects fade.
        path.parent.mkdir(parents=True, exist_ok=True)
        tab.page.screenshot(path=path)


if __name__ == "__main__":
    phone_picture(ROOT / "docs" / "images" / "phone.png")
