// The page's loop. It joins Python, in inside/bridge.py, to the canvas, the speaker, the input and the store.

import { labels, listen, showEntry } from "./input.js";
import { loadPython } from "./loading.js";
import { forgetBitmaps, paint, pictures } from "./painter.js";
import { dial, takeInvitation, ticket } from "./socket.js";
import { follow, loadSounds } from "./speaker.js";
import { Texts } from "./storage.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const picker = /** @type {HTMLInputElement} */ (document.getElementById("picker"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const BUZZ_MILLISECONDS = 8;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Bridge} */
let game;
/** @type {Pyodide} */
let pyodide;
/** @type {Partial<State>} */
let shown = { fullscreen: false };
let [request, timer] = [0, 0];
/** Chrome skips an entry that was pushed with no gesture since the last Back, so all are pushed ahead. */
let mayPush = false;
const ownEntries = () => Number(history.state) || 0;

/** What inside/host.py asks for. */
const browser = {
  language: navigator.language,
  touch: matchMedia("(pointer: coarse)").matches,
  fullscreen: Boolean(document.fullscreenEnabled),
  buzz: "vibrate" in navigator && matchMedia("(pointer: coarse)").matches,
  calm: calm.matches,
  label: (/** @type {string} */ code) => labels.get(code),
  pick: () => picker.click(),
  server: BUILD.server && new URL(BUILD.server, location.href).href,
  invitation: takeInvitation(),
  ticket,

  /** A hidden page gets no frames, and its game goes on all the same. @param {string} url */
  dial: (url) => dial(url, () => (document.hidden ? game.attend(performance.now()) : wake())),

  /** Over plain HTTP there is nobody to ask. */
  async persist() {
    const isGranted = await navigator.storage?.persist?.().catch(() => false);
    setTimeout(wake, 100); // By then the game has heard the answer.
    return Boolean(isGranted);
  },

  /** Unlike `navigator.clipboard`, this works over plain HTTP, and answers at once. @param {string} text */
  copy(text) {
    const field = document.body.appendChild(
      Object.assign(document.createElement("textarea"), { value: text }),
    );
    field.select();
    const done = document.execCommand("copy");
    field.remove();
    return done;
  },

  /** @param {string} path */
  download(path) {
    const href = URL.createObjectURL(new Blob([pyodide.FS.readFile(path)], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: path.split("/").pop() }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },

  /** @param {{toJs(): Uint8Array<ArrayBuffer>}} content */
  decode: (content) => createImageBitmap(new Blob([content.toJs()])).catch(() => undefined),
  /** @param {string} path @param {ImageBitmap} bitmap */
  picture: (path, bitmap) => void pictures.set(path, bitmap),
};

function wake() {
  request ||= requestAnimationFrame(show);
}

/** Paint what has changed, and arrange the next frame if there is to be one. */
function show(time = performance.now()) {
  cancelAnimationFrame(request);
  clearTimeout(timer);
  request = 0;
  /** @type {Frame} */
  const frame = JSON.parse(game.frame(time));
  const state = frame[3];
  paint(pen, frame);
  follow(state);
  showEntry(state.entry);
  if (state.fullscreen !== shown.fullscreen) setFullscreen(state.fullscreen);
  if (state.ground !== shown.ground) {
    document.documentElement.style.background = state.ground;
    document.querySelector("meta[name=theme-color]")?.setAttribute("content", state.ground);
  }
  if (state.buzzes && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MILLISECONDS);
  // Entries of our own in the history make the browser's Back close a screen, and not the game.
  while (mayPush && ownEntries() < state.backs) history.pushState(ownEntries() + 1, "");
  shown = state;
  if (state.busy) setTimeout(() => game.think()); // After this frame has gone to the screen.
  if (state.wait === 0) wake();
  else if (state.wait !== null) timer = setTimeout(wake, time + state.wait - performance.now());
}

/** @param {boolean} wanted */
function setFullscreen(wanted) {
  if (wanted === Boolean(document.fullscreenElement)) return;
  (wanted ? document.documentElement.requestFullscreen?.() : document.exitFullscreen())?.catch(
    noteFullscreen,
  );
}

function noteFullscreen() {
  navigator.keyboard?.lock(["Escape"]).catch(() => {}); // In full screen, a short press is then the game's.
  game.fullscreen(Boolean(document.fullscreenElement));
  wake();
}

function resize() {
  const density = devicePixelRatio;
  const { width, height } = document.body.getBoundingClientRect();
  [canvas.width, canvas.height] = [Math.round(width * density), Math.round(height * density)];
  canvas.style.cssText = `width: ${canvas.width / density}px; height: ${canvas.height / density}px`;
  const safe = getComputedStyle(/** @type {Element} */ (document.getElementById("safe")));
  const insets = [safe.paddingLeft, safe.paddingTop, safe.paddingRight, safe.paddingBottom];
  game.resize(
    canvas.width,
    canvas.height,
    density,
    ...insets.map((inset) => Math.round(parseFloat(inset) * density)),
  );
  show();
}

/** Moving to another screen may change the density and nothing else. */
function watchDensity() {
  const changed = () => {
    resize();
    watchDensity();
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true });
}

/** @param {Iterable<File>} list */
async function open(list) {
  for (const file of list) if (file.size > BUILD.largest) game.too_large(file.name);
  const files = [...list].filter((file) => file.size <= BUILD.largest);
  // One that cannot be read comes empty, and the game refuses it.
  const contents = await Promise.all(files.map((file) => file.arrayBuffer().catch(() => new ArrayBuffer(0))));
  const folder = game.new_folder();
  files.forEach((file, index) => {
    pyodide.FS.writeFile(`${folder}/${file.name}`, new Uint8Array(contents[index]), { canOwn: true });
  });
  picker.value = "";
  await game.open(folder);
  wake();
}

/**
 * Each build has a worker's address of its own. Chromium installs a new address at once, but looks for a change
 * at an old one only when it is idle, which may be never.
 */
function keepForOffline() {
  navigator.serviceWorker?.register(`sw.js?${BUILD.name}`).catch(() => {}); // If refused, play needs the network.
}

export async function start() {
  // First of all, or it would queue behind that look. On a first visit it would only slow the start.
  if (navigator.serviceWorker?.controller) keepForOffline();
  const texts = new Texts();
  [pyodide] = await Promise.all([loadPython(), texts.open()]);
  game = await pyodide.pyimport("fangkuai.frontends.web.inside.bridge").start(browser, texts);
  Object.assign(globalThis, { fangkuai: { pyodide, game } }); // For the console and the tests.

  if (texts.failure) game.cannot_write(texts.failure);
  texts.onfailure = (reason) => {
    game.cannot_write(reason);
    wake();
  };
  texts.onchange = (keys) => game.changed(keys).then(wake);
  resize();
  document.getElementById("loading")?.remove();
  performance.mark("first frame");

  listen(game, canvas, wake, show);
  addEventListener("resize", resize);
  addEventListener("popstate", () => {
    mayPush = false;
    if (shown.backs) game.back();
    else history.go(-ownEntries() - 1);
    show();
  });
  for (const type of ["keydown", "pointerup"]) {
    addEventListener(
      type,
      () => {
        mayPush = true;
      },
      { capture: true },
    );
  }
  watchDensity();
  canvas.addEventListener("contextrestored", () => {
    forgetBitmaps();
    resize();
  });
  document.addEventListener("fullscreenchange", noteFullscreen);
  calm.addEventListener("change", () => {
    game.calm(calm.matches);
    wake();
  });
  picker.addEventListener("change", () => open(picker.files ?? []));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files ?? []);
  });
  loadSounds().then(wake);
  keepForOffline();
}
