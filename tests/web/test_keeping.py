"""The player's data in Chromium: tabs, failing storage, files, and builds that come and go."""

import shutil

import pytest
from PIL import Image
from player import Player
from web.browsing import Tab

from fangkuai.frontends.web import runtime, site
from fangkuai.records.export import export_all, import_all
from fangkuai.records.history import History
from fangkuai.records.replay import read_recording, write_recording
from fangkuai.records.store import MemoryStore

GAMES = "sorted(record.id for record in app.history.all())"
ONLY_SETTINGS = "Object.keys(localStorage).every(key => key === 'fangkuai/settings')"
SPY_ON_PROBLEMS = "told = []; app.tell = lambda message, urgent=False: told.append(message)"


def finish_a_game(tab):
    tab.start()
    tab.press("Space", "Escape")
    tab.click("End the game")
    return tab.get("app.screen.record.id")


def open_file(tab, path):
    tab.run("app.go()")
    tab.click("Settings")
    with tab.page.expect_file_chooser() as chooser:
        tab.click("Open a file")
    chooser.value.set_files(path)


def download(tab, *labels):
    with tab.page.expect_download() as started:
        tab.click(*labels)
    return started.value.path().read_text(encoding="utf-8")


def test_two_tabs_share_and_a_closed_tab_loses_nothing(visit, server):
    first = visit()
    second = Tab(first.page.context, server.url)
    ids = sorted([finish_a_game(first), finish_a_game(second)])
    first.run("app.change('theme', 'light')")
    second.until("app.settings.theme == 'light'")
    second.run("app.change('name', 'Ann')")
    first.until("app.settings.name == 'Ann' and app.settings.theme == 'light'")
    for tab in (first, second):
        tab.until(f"{GAMES} == {ids}")
    second.page.wait_for_function(ONLY_SETTINGS)
    second.page.close()

    # The tab goes before IndexedDB has heard of the game.
    first.page.evaluate(
        "() => { IDBDatabase.prototype.transaction = () => ({objectStore: () => ({put() {}})}) }"
    )
    ids = sorted([*ids, finish_a_game(first)])
    first.page.close()
    third = Tab(first.page.context, server.url)
    assert third.get(f"[{GAMES}, app.history.totals().games, app.store.count('save/')]") == [ids, 3, 0]
    third.page.wait_for_function(ONLY_SETTINGS)
    third.reload()
    assert third.get("[app.history.recording(r)[0][0].verify().pieces for r in app.history.all()]") == [
        1,
        1,
        1,
    ]


def test_full_storage_is_told_once_and_a_finished_game_is_still_kept(visit):
    tab = visit()
    tab.run(SPY_ON_PROBLEMS)
    tab.page.evaluate("""() => {
        for (let size = 1 << 22, key = 0; size; )
            try { localStorage.setItem(key++, "x".repeat(size)) } catch { size >>= 1 }
    }""")
    tab.start()
    tab.press("Space", "Space", "Escape")
    assert tab.get("[game().pieces, app.store.count('save/')]") == [2, 1]
    tab.click("End the game")
    (message,) = tab.get("told")
    assert "Saving failed" in message and "QuotaExceededError" in message
    tab.page.wait_for_timeout(300)
    tab.reload()
    assert tab.get(f"[len({GAMES}), app.store.count('save/')]") == [1, 0]


def test_play_goes_on_where_storage_is_blocked(visit):
    tab = visit(
        script="""for (const name of ["localStorage", "indexedDB"])
            Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError") }})"""
    )
    assert "SecurityError" in tab.get("app.view().toast")
    tab.run(SPY_ON_PROBLEMS)
    played = finish_a_game(tab)
    assert tab.get(f"[{GAMES}, told]") == [[played], []]


def test_files_pass_between_browser_and_desktop(visit, tmp_path):
    (tmp_path / "skins").mkdir()
    Image.new("RGB", (40, 20), "#FF00FF").save(tmp_path / "skins" / "pink.png")
    desktop = Player(tmp_path)
    desktop.app.change("skin", "pink.png")
    desktop.start()
    desktop.lose()
    (record,) = desktop.app.history.all()
    (tmp_path / "all.json").write_text(export_all(desktop.app.store, tmp_path))
    (tmp_path / "replay.json").write_text(write_recording(desktop.app.history.recording(record)))
    (tmp_path / "窄.toml").write_text('extends = "marathon"\nwidth = 6')
    (tmp_path / "child.toml").write_text('extends = "窄"', encoding="utf-8")
    (tmp_path / "bad.png").write_bytes(b"no picture")
    Image.new("RGB", (20, 20), "#00FF00").save(tmp_path / "green.bmp")

    tab = visit(viewport={"width": 800, "height": 900})

    def tile_color():
        tab.start(queue="O")
        x, y = tab.get("[stage.first_well.x + stage.first_well.w * 0.45, stage.first_well.bottom - 15]")
        tab.run("game().tap(Action.HARD_DROP)")
        script = (
            "([x, y]) => [...document.querySelector('canvas').getContext('2d').getImageData(x, y, 1, 1).data]"
        )
        return tab.page.evaluate(script, [x, y])[:3]

    open_file(tab, tmp_path / "all.json")
    tab.until(f"{GAMES} == [{record.id!r}]")
    assert tile_color() == [255, 0, 255]
    open_file(tab, tmp_path / "bad.png")
    tab.until("'not a picture' in app.view().toast")
    open_file(tab, [tmp_path / "窄.toml", tmp_path / "green.bmp"])
    tab.until("app.settings.skin == 'green.bmp'")
    tab.reload()
    open_file(tab, tmp_path / "child.toml")
    tab.until("'child' in app.modes and app.modes['child'].width == 6")
    assert tile_color() == [0, 255, 0]
    open_file(tab, tmp_path / "replay.json")
    tab.until("type(app.screen).__name__ == 'Viewer'")

    played = finish_a_game(tab)
    assert read_recording(download(tab, "Replay", "More", "Save as a file"))[0][0].verify().pieces == 1
    tab.run("app.go()")
    store = MemoryStore()
    assert import_all(store, tmp_path / "other", download(tab, "Settings", "Export everything")).files == 4
    assert {each.id for each in History(store).all()} == {record.id, played}


def test_offline_at_a_sub_path_and_a_new_build_keeps_the_data(
    visit, server, files, cache, tmp_path, monkeypatch
):
    def publish(built):
        server.site = {f"games/a%20b/{name}": content for name, content in built.items()}

    publish(files)
    tab = visit(f"{server.url}games/a%20b/", service_workers="allow")
    tab.wait_until_cached()
    assert tab.devtools.send("Page.getAppManifest")["errors"] == []
    played = finish_a_game(tab)
    (first_cache,) = tab.page.evaluate("caches.keys()")

    static = shutil.copytree(site.STATIC, tmp_path / "static")
    with (static / "main.js").open("a") as script:
        script.write("globalThis.isNew = true;")
    monkeypatch.setattr(site, "STATIC", static)
    monkeypatch.setattr(runtime, "cache_folder", lambda: cache)
    publish(site.build())
    tab.reload()
    tab.page.evaluate(
        """async (first) => {
            for (let tries = 600; await caches.has(first); tries--) {
                if (!tries) throw new Error("the old build is still cached");
                await new Promise(done => setTimeout(done, 50));
            }
        }""",
        first_cache,
    )

    tab.devtools.send("Network.clearBrowserCache")
    server.site = {}
    tab.page.context.set_offline(True)
    tab.reload()
    assert tab.page.evaluate("isNew")
    assert tab.get(GAMES) == [played]
    finish_a_game(tab)


@pytest.mark.parametrize(
    ("missing", "locale", "words"), [(".wasm", "en", "could not"), ("main.js", "zh", "未能")]
)
def test_a_failed_start_says_so(browser, server, missing, locale, words):
    server.site = {name: content for name, content in server.site.items() if not name.endswith(missing)}
    with browser.new_context(locale=locale) as context:
        page = context.new_page()
        page.goto(server.url)
        page.get_by_text(words).wait_for()
        assert page.locator("progress").count() == 0
