// Starting Python, with a bar for the bytes that it takes.

import { FAMILIES } from "./painter.js";

const bar = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));

/** @param {Response} response */
async function count(response) {
  if (!response.ok || !response.body) throw new Error(`${response.url}: ${response.status}`);
  const reader = response.body.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    bar.value += part.value.length / BUILD.bytes;
  }
}

/** @param {string} url */
export async function download(url) {
  return (await fetch(url)).arrayBuffer();
}

/** @returns {Promise<Pyodide>} with the game ready to import, and its fonts ready to paint with. */
export function loadPython() {
  // Pyodide fetches its own files, reports no progress, and hangs if one fails. So watch what it fetches.
  const plainFetch = fetch;
  /** @type {Promise<Pyodide>} */
  const loaded = new Promise((resolve, reject) => {
    globalThis.fetch = (...request) => {
      const response = plainFetch(...request);
      response.then((arrived) => count(arrived.clone())).catch(reject);
      return response;
    };
    load().then(resolve, reject);
  });
  return loaded.finally(() => {
    globalThis.fetch = plainFetch;
  });
}

async function load() {
  const folder = new URL(BUILD.pyodide, document.baseURI).href;
  const options = {
    indexURL: folder,
    packageBaseUrl: folder, // Its default is a CDN.
    stdLibURL: `${folder}stdlib.zip`,
    lockFileContents: { info: { abi_version: BUILD.abi }, packages: {} },
  };
  const [pyodide, game] = await Promise.all([
    Promise.all([import(`${folder}pyodide.js`), import(`${folder}pyodide.asm.js`)]).then(([loader, module]) =>
      loader.loadPyodide({ ...options, createPyodideModule: module.default }),
    ),
    download(`${BUILD.game}game.zip`),
    ...BUILD.fonts.map(async (file, bold) => {
      document.fonts.add(await new FontFace(FAMILIES[bold], await download(BUILD.media + file)).load());
    }),
  ]);
  pyodide.unpackArchive(game, "zip", { extractDir: "/game" });
  pyodide.runPython("import sys; sys.path.insert(0, '/game')");
  return pyodide;
}
