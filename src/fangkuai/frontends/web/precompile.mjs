// Usage: node precompile.mjs RUNTIME FOLDER ABI. Compiles stdlib.zip and game.zip in FOLDER, in place.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";
import { pathToFileURL } from "node:url";

const [runtime, folder, abi] = argv.slice(2);
const archives = ["stdlib.zip", "game.zip"];
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")).href);
const pyodide = await loadPyodide({
  indexURL: runtime,
  packageBaseUrl: runtime,
  stdLibURL: join(folder, "stdlib.zip"),
  lockFileContents: { info: { abi_version: abi }, packages: {} },
  env: { PYTHONHASHSEED: "0" }, // The same sources then give the same bytes, which a browser has cached.
});
pyodide.FS.mkdir("/site");
for (const name of archives) pyodide.FS.writeFile(`/site/${name}`, readFileSync(join(folder, name)));
pyodide.unpackArchive(pyodide.FS.readFile("/site/game.zip"), "zip");
pyodide.pyimport("fangkuai.frontends.web.inside.precompile").precompile("/site");
for (const name of archives) writeFileSync(join(folder, name), pyodide.FS.readFile(`/site/${name}`));
