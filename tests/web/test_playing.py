"""Playing in Chromium. A start takes seconds, so each test follows a player through several steps."""

from io import BytesIO

import pygame
import pytest
import soundfile
from PIL import Image, ImageChops, ImageFilter, ImageStat
from web.browsing import KEYS, LAN_NAME, PHONE, good_play

from fangkuai import Game, Replay, read_fumen
from fangkuai.app.texts import ASSETS
from fangkuai.bot import Bot
from fangkuai.frontends.desktop import painter
from fangkuai.render.pixels import ops

POSITION = "[str(game().board), game().next, game().held, game().score, game().piece.kind]"
COLUMN = "min(x for x, _ in game().piece.cells)"
COUNTERS = """
globalThis.counts = { frames: 0, sounds: 0, loops: 0, polls: 0 };
globalThis.pads = [];
const [request, start] = [requestAnimationFrame, AudioBufferSourceNode.prototype.start];
globalThis.requestAnimationFrame = (callback) => (counts.frames++, request(callback));
AudioBufferSourceNode.prototype.start = function (...given) {
  counts[this.loop ? "loops" : "sounds"]++;
  start.apply(this, given);
};
navigator.getGamepads = () => (counts.polls++, pads);
"""


def is_prevented(tab, **event):
    script = "event => !dispatchEvent(new KeyboardEvent('keydown', {...event, cancelable: true}))"
    prevented = tab.page.evaluate(script, event)
    tab.page.evaluate("event => dispatchEvent(new KeyboardEvent('keyup', event))", event)
    return prevented


def picture(tab):
    return Image.open(BytesIO(tab.page.screenshot())).convert("RGB")


def test_keys_play_and_a_reload_continues(visit):
    tab = visit(**PHONE)
    tab.press("Enter")
    tab.until("app.screen.phase.name == 'RUNNING'")
    column = tab.get(COLUMN)
    tab.press("ArrowLeft", "Control+ArrowLeft")
    assert tab.get(COLUMN) == column - 1
    tab.page.keyboard.down("ArrowLeft")
    tab.until(f"{COLUMN} == 0")
    tab.page.keyboard.up("ArrowLeft")
    tab.press("Space", "KeyX", "Space", "KeyC")  # The hold is after the last lock: only leaving saves it.
    before = tab.get(POSITION)
    assert before[0].strip(".\n") and before[2]
    assert tab.page.evaluate("Object.keys(localStorage).some(key => key.startsWith('fangkuai/save/'))")

    tab.reload()
    tab.click("Continue")
    assert tab.get(POSITION) == before
    tab.click("Resume")
    tab.until("app.screen.phase.name == 'RUNNING'")
    tab.press("Space")
    assert tab.get("game().pieces") == 3

    assert is_prevented(tab, code="ArrowDown", key="ArrowDown")
    assert not is_prevented(tab, code="KeyR", key="r", ctrlKey=True)
    assert not is_prevented(tab, code="F5", key="F5")
    assert tab.get("game().pieces") == 3
    is_prevented(tab, code="KeyZ", key="w")
    assert tab.get("context.keys.label('KeyZ')") == "W"


def test_fingers_play_scroll_and_type(visit):
    tab = visit(**PHONE, device_scale_factor=2, locale="zh-CN")
    assert tab.page.evaluate("document.querySelector('canvas').width") == 780
    tab.tap("开始游戏")
    tab.until("app.screen.phase.name == 'RUNNING'")
    tab.start(queue="TTTTTT")
    cell = tab.get("stage.scene.boards.first_well.w") / 20

    tab.stroke((150, 300), (150 + 2 * cell, 300), 0.2)
    assert tab.get(COLUMN) == 5
    tab.page.touchscreen.tap(150, 300)
    assert tab.get("len({x for x, _ in game().piece.cells})") == 2
    tab.stroke((150, 250), (150 + cell, 250 + 6 * cell), 0.06)
    assert tab.get("str(game().board).split()[-1]") == "......T..."
    tab.stroke((150, 400), (150, 400 - 4 * cell), 0.1)
    assert tab.get("game().held") == "T"

    left, turn = tab.place_of("left"), tab.place_of("cw")
    tab.touch("Start", left)
    tab.touch("Start", left, turn)
    tab.until(f"{COLUMN} == 0 and len({{x for x, _ in game().piece.cells}}) == 2")
    tab.touch("End")
    tab.tap("hard_drop", "hard_drop")
    assert tab.get("game().pieces") == 3
    assert tab.page.evaluate("[visualViewport.scale, scrollX, scrollY]") == [1, 0, 0]

    tab.run("app.follow(GoHome())")
    tab.page.set_viewport_size({"width": 844, "height": 390})
    tab.devtools.send("Emulation.setSafeAreaInsetsOverride", {"insets": {"left": 200}})
    tab.page.set_viewport_size({"width": 844, "height": 380})
    tab.until("stage.scene.ops[0][2:4] == (1688, 760)")
    assert min(x for x, _ in tab.get("texts()").values()) > 400
    tab.tap("设置")
    tab.tap("你的名字")
    assert tab.page.evaluate("document.activeElement.id") == "entry"
    tab.devtools.send("Input.imeSetComposition", {"text": "xiao", "selectionStart": 4, "selectionEnd": 4})
    assert "xiao" in tab.get("texts()")
    tab.page.keyboard.insert_text("小明")
    tab.page.keyboard.type(" mx")  # M is also the key for mute.
    tab.press("Backspace", "Home", "ArrowRight"), tab.page.keyboard.type("a")
    assert tab.get("app.view().page.entry") == ["小a明 m", 2, ""]
    tab.press("Enter")
    assert tab.get("[context.settings.name, context.settings.mute]") == ["小a明 m", False]
    assert tab.page.evaluate("document.activeElement.id") != "entry"

    _, before = tab.place_of("语言")
    tab.stroke((500, 250), (500, 220), 0.5)
    assert tab.screen == "SettingsHome"
    assert tab.get("texts()").get("语言", [0, 0])[1] / 2 < before


def test_sound_pads_focus_and_rest(visit):
    tab = visit(script=COUNTERS, reduced_motion="reduce")
    assert tab.get("context.preferences.reduced_motion")
    tab.page.emulate_media(reduced_motion="no-preference")
    tab.until("not context.preferences.reduced_motion")
    tab.start()
    tab.press("ArrowRight")
    tab.page.wait_for_function("counts.loops === 1", polling=30)
    tab.press("Space")
    tab.page.wait_for_function("counts.sounds > 0", polling=30)

    tab.page.evaluate("""() => {
        pads = [null, {index: 1, mapping: "standard", buttons: [], axes: [-1, 0]}];
        dispatchEvent(new Event("gamepadconnected"));
    }""")
    tab.until(f"{COLUMN} == 0")
    tab.page.evaluate("pads[1].axes = [0, 0]; pads[1].buttons[4] = {pressed: true}")
    tab.until("game().held")
    tab.page.evaluate("pads = []; dispatchEvent(new Event('gamepaddisconnected'))")
    assert "Paused" in tab.get("texts()")

    tab.page.keyboard.down("ArrowRight")
    tab.page.evaluate("dispatchEvent(new Event('blur'))")
    assert tab.get("[stage.wait, list(game().clock.down), app.frame().volumes[1]]") == [None, [], 0]
    before = tab.page.evaluate("counts")
    tab.page.wait_for_timeout(500)
    assert tab.page.evaluate("counts") == before
    tab.page.evaluate("dispatchEvent(new Event('focus'))")
    tab.until("app.screen.phase.name == 'RUNNING'")

    tab.press("ArrowLeft")
    saved = tab.page.evaluate("JSON.stringify(localStorage)")
    tab.page.evaluate("""() => {
        Object.defineProperty(document, "hidden", {value: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    assert tab.page.evaluate("JSON.stringify(localStorage)") != saved
    tab.run("app.suspend('hidden', False); app.follow(GoHome())")

    tab.page.set_viewport_size({"width": 600, "height": 260})
    tab.until("stage.scene.ops[0].h == 260")
    assert "Classics" not in tab.get("texts()")
    tab.page.mouse.move(100, 100)
    tab.page.mouse.wheel(0, 900)
    tab.until("'Classics' in texts()")

    tab.press("F11")
    tab.page.wait_for_function("document.fullscreenElement")
    tab.page.evaluate("document.exitFullscreen()")
    tab.until("not context.settings.fullscreen")


def test_checksums_and_pictures_agree_with_the_desktop(visit):
    tab = visit(viewport={"width": 640, "height": 480})
    game = Game("marathon", seed=5)
    for _ in range(80):
        game.place(Bot(0).choose(game))
    verified = f"Replay.loads({Replay.of(game).dumps()!r}).verify()"
    assert tab.get(f"[(end := {verified}).score, str(end.board)]") == [game.score, str(game.board)]

    tab.start()
    for actions in good_play(12):
        tab.until("game().piece")
        tab.press(*(KEYS[action] for action in actions))
    score, lines, replay = tab.get("[game().score, game().lines, Replay.of(game()).dumps()]")
    assert Replay.loads(replay).verify().score == score
    assert lines

    # What the patches have left on the canvas is what a whole frame would paint.
    tab.run("app.update = lambda now: None")
    patched = picture(tab)
    tab.run("stage.scene.repaint()")
    assert max(high for _, high in ImageChops.difference(patched, picture(tab)).getextrema()) < 8

    scene = """[
        Rect(0, 0, 640, 480, "#203040"),
        Glow(300, 20, 300, 200, "#FF8000c0"),
        Rect(20, 20, 200, 90, "#FF0000", 30, 0, "#0000FF"),
        Rect(20, 130, 200, 90, "#FFFFFF80", 20, 12),
        Polygon(20, 240, 200, 100, ((0, 0), (200, 20), (60, 100)), "#00FF00"),
        Polygon(20, 360, 200, 100, ((10, 10), (190, 20), (60, 90)), "#00FFFF", 10),
        Text(260, 240, 360, 84, "方块 AV 12", 60, True, "#FFFFFF", 1),
        Stamp(300, 360, 80, 70, Sprite(120, 90, [Rect(0, 0, 120, 90, "#FFFF00", 40)]), 0.5, 40, 20),
    ]"""
    tab.run(
        f"from fangkuai.render.pixels.ops import *\nstage.frame = lambda: [(Box(0, 0, 640, 480), {scene})]"
    )
    surface = pygame.Surface((640, 480))
    painter.paint(surface, [(ops.Box(0, 0, 640, 480), eval(scene, vars(ops).copy()))])
    desktop = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
    difference = ImageChops.difference(desktop, picture(tab))
    assert max(ImageStat.Stat(difference).mean) < 3
    assert max(high for _, high in difference.filter(ImageFilter.MinFilter(5)).getextrema()) < 24


def test_it_works_over_plain_http(visit, server):
    tab = visit(f"http://{LAN_NAME}:{server.port}/", service_workers="allow")
    assert not tab.page.evaluate("isSecureContext")
    tab.start("zen")
    tab.press("Space", "Escape")
    tab.click("Copy the board as fumen")
    tab.page.evaluate(
        "addEventListener('paste', event => globalThis.pasted = event.clipboardData.getData('text'))"
    )
    tab.press("Control+KeyV")
    assert str(read_fumen(tab.page.evaluate("pasted"))[0].board) == tab.get("str(game().board)")
    tab.click("End the game")
    tab.reload()
    assert tab.get("len([*context.history.all()])") == 1


def test_the_browsers_back_closes_a_screen_and_pauses_a_game(visit):
    tab = visit(**PHONE)
    for label, then in (("Help", "Home"), ("Play", "Pause")):
        tab.click(label)
        tab.page.wait_for_function("history.state")
        tab.page.evaluate("history.back()")
        tab.until(f"type(app.screen).__name__ == {then!r}")
    assert tab.get("len(app.stack)") == 3


def test_back_leads_from_a_game_to_its_pause_and_on_to_the_menu_with_no_entry_pushed_meanwhile(visit):
    tab = visit()
    tab.press("Enter"), tab.until("len(app.stack) == 2"), tab.press("ArrowLeft")
    tab.page.wait_for_function("history.state === 2")
    tab.page.evaluate("history.pushState = () => { globalThis.pushed = true }; 0")
    for screen in ("Pause", "Home"):
        tab.page.evaluate("history.back()"), tab.until(f"type(app.screen).__name__ == '{screen}'")
    assert not tab.page.evaluate("globalThis.pushed")


def test_a_pad_with_no_standard_mapping_presses_no_wrong_buttons_and_a_touch_buzzes(visit):
    script = """globalThis.pad = {index: 0, mapping: "", axes: Array(8).fill(0), buttons: Array(16).fill({})};
        navigator.getGamepads = () => [pad];
        navigator.vibrate = (time) => { globalThis.buzzed = time };"""
    tab = visit(script=script, **PHONE)
    tab.start(queue="T"), tab.tap("right", "left")
    tab.page.wait_for_function("globalThis.buzzed")
    tab.page.evaluate("pad.buttons[12] = {pressed: true}; pad.axes[6] = -1")  # Up, on a standard pad.
    tab.until(f"{COLUMN} == 0")
    assert tab.get("game().pieces") == 0


def test_every_sound_is_an_mp3_that_decodes_to_its_full_length(visit):
    seconds = visit().page.evaluate("""Promise.all(BUILD.sounds.map(async (name) => {
        const bytes = await (await fetch(BUILD.media + name)).arrayBuffer();
        return [name, (await new OfflineAudioContext(2, 1, 44100).decodeAudioData(bytes)).duration];
    }))""")
    lengths = {f"{path.stem}.mp3": soundfile.info(path).duration for path in ASSETS.glob("sounds/*.ogg")}
    assert dict(seconds) == pytest.approx(lengths, abs=0.002)
