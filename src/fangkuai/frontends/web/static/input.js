// Keys, pointers, pads, the text field and the page's comings and goings, forwarded to Python.

import { allowSound } from "./speaker.js";

/** In the order of the standard mapping. */
const PAD_BUTTONS = "A B X Y LB RB LT RT Back Start LS RS Up Down Left Right".split(" ");
const PAD_AXES = [
  ["Left", "Right"],
  ["Up", "Down"],
];
/** Where most pads with no standard mapping have their d-pad. */
const HAT_AXES = [6, 7];
/** How far a stick goes to press a direction, and comes back to release it. */
const [TILT, LEVEL] = [0.6, 0.37];
const PAD_POLL_MILLISECONDS = 8;
/** CSS pixels in a step of the wheel, by its `deltaMode`. */
const WHEEL_STEPS = [1, 20, 400];

const EDITING_KEYS = ["Backspace", "Delete", "ArrowLeft", "ArrowRight", "Home", "End"];

const entry = /** @type {HTMLInputElement} */ (document.getElementById("entry"));
let isComposing = false;

/** What is printed on each key, as far as it is known. @type {Map<string, string>} */
export const labels = new Map();

/** Keep a real text field in focus while the game shows one. @param {string | null} text */
export function showEntry(text) {
  if (text !== null && !isComposing && entry.value !== text) entry.value = text;
  if (entry.hidden === (text === null)) return;
  entry.hidden = text === null;
  entry.hidden ? entry.blur() : entry.focus({ preventScroll: true });
}

/**
 * @param {Bridge} game
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} wake Asks for a frame.
 * @param {() => void} showNow Paints one at once.
 */
export function listen(game, canvas, wake, showNow) {
  listenToKeys(game, wake);
  listenToPointers(game, canvas, wake, showNow);
  listenToPads(game, wake);

  /** It paints at once, since a hidden page gets no frames and its music must stop. */
  const suspend = (/** @type {string} */ reason, /** @type {boolean} */ holds) => {
    game.suspend(performance.now(), reason, holds);
    showNow();
  };
  addEventListener("blur", () => suspend("focus", true));
  addEventListener("focus", () => suspend("focus", false));
  addEventListener("pagehide", () => suspend("closed", true));
  addEventListener("pageshow", () => suspend("closed", false));
  document.addEventListener("visibilitychange", () => suspend("hidden", document.hidden));
  if (document.hidden) game.suspend(performance.now(), "hidden", true);
}

/** @param {Bridge} game @param {() => void} wake */
function listenToKeys(game, wake) {
  /** @type {Set<string>} */
  const held = new Set();
  addEventListener("keydown", (event) => {
    const { key } = event;
    const code = event.code || key; // A phone's keys have no position.
    const edits =
      event.isComposing || event.keyCode === 229 || EDITING_KEYS.includes(key) || [...key].length === 1;
    if (!entry.hidden && edits) return entry.focus({ preventScroll: true });
    const chord = event.ctrlKey || event.altKey || event.metaKey;
    if (key.length === 1 && !chord && !event.shiftKey) labels.set(code, key);
    allowSound();
    held.add(code);
    const isOurs = game.key(event.timeStamp, code, true, chord);
    if (isOurs || !(chord || /^(F\d|Audio|Media|Browser)/.test(code))) event.preventDefault();
    wake();
  });
  addEventListener("keyup", (event) => {
    // macOS reports no release of a key that goes up while Command is down.
    for (const code of event.key === "Meta" ? held : [event.code || event.key]) {
      held.delete(code);
      game.key(event.timeStamp, code, false, false);
    }
    wake();
  });

  const retype = () => {
    const caret = entry.selectionEnd ?? entry.value.length;
    if (!entry.hidden) game.retype(entry.value.slice(0, caret), entry.value.slice(caret));
    wake();
  };
  for (const type of ["input", "keyup", "selectionchange"]) entry.addEventListener(type, retype);
  for (const type of ["compositionstart", "compositionend"]) {
    entry.addEventListener(type, () => {
      isComposing = type === "compositionstart";
      wake();
    });
  }
  navigator.keyboard?.getLayoutMap().then(
    (layout) => {
      for (const [code, label] of layout) labels.set(code, label);
      game.refresh();
      wake();
    },
    () => {}, // It is refused inside a frame. Labels are then learnt as keys are pressed.
  );
}

/** @param {Bridge} game @param {HTMLCanvasElement} canvas @param {() => void} wake @param {() => void} showNow */
function listenToPointers(game, canvas, wake, showNow) {
  for (const phase of /** @type {const} */ (["down", "move", "up", "cancel"])) {
    canvas.addEventListener(`pointer${phase}`, (event) => {
      if (phase === "down" && event.button !== 0) return;
      if (phase === "down") canvas.setPointerCapture(event.pointerId);
      const [x, y] = [event.clientX * devicePixelRatio, event.clientY * devicePixelRatio];
      game.pointer(event.timeStamp, event.pointerId, phase, x, y, event.pointerType !== "mouse");
      wake();
    });
  }
  // A phone raises its keyboard, or allows sound, only from within the handler of the tap itself.
  const lifted = () => {
    allowSound();
    showNow();
    if (!entry.hidden) entry.focus({ preventScroll: true });
  };
  canvas.addEventListener("mouseup", lifted);
  canvas.addEventListener("touchend", (event) => {
    if (event.cancelable) event.preventDefault(); // Else iOS zooms in on a double tap.
    lifted();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey) game.wheel(event.deltaY * WHEEL_STEPS[event.deltaMode] * devicePixelRatio);
      wake();
    },
    { passive: true },
  );
}

/**
 * Of an unknown pad, two buttons work the menus. The rest go by number, and do nothing until they are bound.
 * @param {Gamepad} pad @param {number} index
 */
function nameOf(pad, index) {
  return ((pad.mapping === "standard" || index < 2) && PAD_BUTTONS[index]) || `Button${index + 1}`;
}

/** @param {Bridge} game @param {() => void} wake */
function listenToPads(game, wake) {
  /** @type {Map<number, Set<string>>} */
  const held = new Map();
  let timer = 0;

  const poll = () => {
    const pads = navigator.getGamepads().filter((pad) => pad !== null);
    for (const pad of pads) {
      const before = held.get(pad.index) ?? new Set();
      const now = new Set(
        pad.buttons.flatMap((button, index) => (button.pressed ? [nameOf(pad, index)] : [])),
      );
      for (const axis of pad.mapping === "standard" ? [0, 1] : [0, 1, ...HAT_AXES]) {
        const side = PAD_AXES[axis % 2][+(pad.axes[axis] > 0)];
        if (Math.abs(pad.axes[axis]) > (before.has(side) ? LEVEL : TILT)) now.add(side);
      }
      held.set(pad.index, now);
      for (const name of [...before, ...now].filter((name) => before.has(name) !== now.has(name))) {
        allowSound();
        game.key(performance.now(), `Pad${name}`, now.has(name), false, pad.index);
        wake();
      }
    }
    clearTimeout(timer);
    if (pads.length) timer = setTimeout(poll, PAD_POLL_MILLISECONDS);
  };
  addEventListener("gamepadconnected", poll);
  addEventListener("gamepaddisconnected", () => {
    held.clear();
    game.suspend(performance.now(), "focus", true); // It lets go of the pad's keys, and any input lifts it.
    wake();
  });
  if ("getGamepads" in navigator) poll(); // One may have connected while the game was loading.
}
