"""The player's data in Chromium: tabs, failing storage, files, and builds that come and go."""

import json
import shutil

import pytest
from helpers import DATA
from PIL import Image
from player import Player
from web.browsing import Tab

from fangkuai import Replay
from fangkuai.frontends.web import runtime, site

GAMES = "sorted(record.id for record in context.history.all())"
ONLY_SETTINGS = "Object.keys(localStorage).every(key => key === 'fangkuai/settings')"
SPY_ON_PROBLEMS = "told = []; context.outbox.tell = lambda message, urgent=False: told.append(message)"


def finish_a_game(tab):
    tab.start()
    tab.press("Space", "Escape")
    tab.click("End the game")
    return tab.get("app.screen.record.id")


def open_file(tab, path):
    tab.run("app.follow(GoHome())")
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
    first.run("context.preferences.change('theme', 'light')")
    second.until("context.settings.theme == 'light'")
    second.run("context.preferences.change('name', 'Ann')")
    first.until("context.settings.name == 'Ann' and context.settings.theme == 'light'")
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
    assert third.get(f"[{GAMES}, context.history.mend().games, context.store.count('save/')]") == [
        ids,
        3,
        0,
    ]
    third.page.wait_for_function(ONLY_SETTINGS)
    third.reload()
    assert third.get(
        "[context.history.recording(r).rounds[0].replays[0].verify().pieces for r in context.history.all()]"
    ) == [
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
    assert tab.get("[game().pieces, context.store.count('save/')]") == [2, 1]
    tab.click("End the game")
    (message,) = (message for message in tab.get("told") if "may delete" not in message)
    assert "Saving failed" in message and "QuotaExceededError" in message
    tab.page.wait_for_timeout(300)
    tab.reload()
    assert tab.get(f"[len({GAMES}), context.store.count('save/')]") == [1, 0]


def test_play_goes_on_where_storage_is_blocked(visit):
    tab = visit(
        script="""for (const name of ["localStorage", "indexedDB", "BroadcastChannel"])
            Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError") }})"""
    )
    assert "SecurityError" in tab.get("app.view().toast")
    tab.run(SPY_ON_PROBLEMS)
    played = finish_a_game(tab)
    assert tab.get(f"[{GAMES}, [message for message in told if 'failed' in message]]") == [[played], []]
    assert tab.get("app.view().page.body[0].text") == "Not saved"


def test_an_export_fails_while_the_database_cannot_be_read(visit):
    tab = visit(
        script="IDBObjectStore.prototype.getAll = () => { throw new DOMException('', 'UnknownError') }"
    )
    tab.click("Settings"), tab.run("app.follow(app.screen.choose(len(app.screen.page.items) - 3))")
    tab.until("not app.busy")
    assert "cannot read the browser's storage (UnknownError)" in tab.get("app.view().page.body[0].text")


def test_files_pass_between_browser_and_desktop(visit, tmp_path):
    (tmp_path / "skins").mkdir()
    Image.new("RGB", (40, 20), "#FF00FF").save(tmp_path / "skins" / "pink.png")
    desktop = Player(tmp_path)
    desktop.app.context.preferences.change("skin", "pink.png")
    desktop.start()
    desktop.lose()
    (record,) = desktop.app.context.history.all()
    desktop.export(tmp_path / "all.json")
    (tmp_path / "replay.json").write_text(desktop.app.context.history.recording(record).dumps())
    (tmp_path / "窄.toml").write_text('extends = "marathon"\nwidth = 6')
    (tmp_path / "child.toml").write_text('extends = "窄"', encoding="utf-8")
    (tmp_path / "bad.png").write_bytes(b"no picture")
    Image.new("RGB", (20, 20), "#00FF00").save(tmp_path / "green.bmp")

    tab = visit(viewport={"width": 800, "height": 900})

    def tile_color():
        tab.start(queue="O")
        x, y = tab.get("[(well := stage.scene.boards.first_well).x + well.w * 0.45, well.bottom - 15]")
        tab.run("game().tap(Action.HARD_DROP)")
        script = (
            "([x, y]) => [...document.querySelector('canvas').getContext('2d').getImageData(x, y, 1, 1).data]"
        )
        return tab.page.evaluate(script, [x, y])[:3]

    open_file(tab, tmp_path / "all.json")
    tab.until(f"{GAMES} == [{record.id!r}] and app.theming.strip")
    assert tile_color() == [255, 0, 255]
    open_file(tab, tmp_path / "bad.png")
    tab.until("'not a PNG or BMP picture' in ' '.join(context.outbox._messages)")
    open_file(tab, [tmp_path / "窄.toml", tmp_path / "green.bmp"])
    tab.until("context.settings.skin == 'green.bmp'")
    tab.reload()
    open_file(tab, tmp_path / "child.toml")
    tab.until("'child' in context.modes and context.modes['child'].width == 6")
    assert tile_color() == [0, 255, 0]
    open_file(tab, tmp_path / "replay.json")
    tab.until("type(app.screen).__name__ == 'Viewer'")

    played = finish_a_game(tab)
    assert Replay.loads(download(tab, "Replay", "More", "Save as a file")).verify().pieces == 1
    tab.run("app.follow(GoHome())")
    (tmp_path / "back.json").write_text(download(tab, "Settings", "Export everything"))
    other = Player(tmp_path / "other")
    assert "Files: 4" in other.import_(tmp_path / "back.json")
    assert {each.id for each in other.records} == {record.id, played}


def test_all_that_the_first_release_stored_opens_whole(visit):
    tab = visit()
    tab.page.evaluate(
        """({ localStorage: local, indexedDB: { name, version, table, values } }) => new Promise((done) => {
            Object.assign(localStorage, local);
            indexedDB.open(name, version).onsuccess = ({ target }) => {
                const writing = target.result.transaction(table, "readwrite");
                for (const [key, value] of Object.entries(values)) writing.objectStore(table).put(value, key);
                writing.oncomplete = done;
            };
        })""",
        json.loads((DATA / "version-1-storage" / "browser.json").read_bytes()),
    )
    tab.reload()
    replayed = "sum(played.replays[0].verify().score for played in context.history.recording(r).rounds)"
    assert sorted(tab.get(f"[(r.mode, r.score, {replayed}) for r in context.history.all()]")) == [
        [mode, score, score]
        for mode, score in (("marathon", 734), ("marathon", 1952), ("narrow", 216), ("versus", 2032))
    ]
    chosen = "context.settings.name, context.settings.das_ms, tiles(), context.modes['narrow'].width"
    assert tab.get(f"[{chosen}, context.history.best_at(context.modes['marathon']).score]") == [
        "小明",
        80,
        3,
        6,
        1952,
    ]
    for mode, pieces in (("Zen", 59), ("Versus", 3)):
        tab.run("app.follow(GoHome())"), tab.click(mode, "Continue")
        assert tab.get("[game().pieces, context.store.count('aside/')]") == [pieces, 0]


def test_a_game_that_is_won_in_a_second_tab_has_moved_from_the_first(visit, server):
    first = visit()
    first.start(), first.press("Space", "Escape")
    second = Tab(first.page.context, server.url)
    second.click("Continue", "End the game", "End the game")
    first.until(f"len({GAMES}) == 1")
    first.until("app.view().page.title == 'This game has moved'")
    first.reload()
    assert first.get(f"[len({GAMES}), context.store.count('save/')]") == [1, 0]


def test_files_are_added_replaced_and_removed_for_every_tab_and_for_good(visit, server, tmp_path):
    first = visit(viewport={"width": 800, "height": 900})
    second = Tab(first.page.context, server.url)
    second.run(SPY_ON_PROBLEMS)
    picked = [tmp_path / name for name in ("a.toml", "base.toml", "strip.png")]
    picked[0].write_text('extends = "base"')
    for number in (6, 7):
        picked[1].write_text(f'extends = "zen"\nwidth = {number}')
        Image.new("RGB", (20 * number, 20)).save(picked[2])
        open_file(first, picked)
        if number == 7:
            first.until("type(app.screen).__name__ == 'Confirm'"), first.click("Replace")
        for tab in (first, second):
            tab.until(f"'a' in context.modes and context.modes['a'].width == tiles() == {number}")
    first.click("Your files", "a.toml"), first.press("ArrowDown", "Enter")
    second.until("'a' not in context.modes")
    first.reload()
    assert (first.get("context.host.files.names()"), second.get("told")) == (
        ["modes/base.toml", "skins/strip.png"],
        [],
    )


@pytest.mark.parametrize("is_granted", [False, True])
def test_lasting_storage_is_asked_for_once_there_is_a_game_and_a_refusal_is_told_once(visit, is_granted):
    tab = visit(
        script="if (navigator.storage) navigator.storage.persist = "
        f"async () => (globalThis.asked = true) && {int(is_granted)}"
    )
    assert not tab.page.evaluate("globalThis.asked")
    finish_a_game(tab)
    assert tab.page.evaluate("asked") and ("Export everything" in tab.get("app.view().toast")) != is_granted
    tab.reload(), finish_a_game(tab)
    assert tab.get("app.view().toast") == ""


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
