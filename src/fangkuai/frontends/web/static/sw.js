// Keeps one build for offline play. The site puts `BUILD` before this text. It never touches the player's data.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const FAMILY = `fangkuai ${worker.registration.scope} `;
const CACHE = FAMILY + BUILD.name;
/** Milliseconds to wait for a newer page before starting the cached one. */
const PATIENCE = 1000;

async function install() {
  const cache = await caches.open(CACHE);
  const keep = async (/** @type {string} */ file) => {
    // A file in a folder never changes, so an earlier build's copy will do.
    const isLasting = /\/./.test(file);
    const known = isLasting && (await caches.match(file));
    await (known
      ? cache.put(file, known)
      : cache.add(new Request(file, { cache: isLasting ? "default" : "reload" })));
  };
  await Promise.all(BUILD.files.map(keep));
  await worker.skipWaiting();
}

async function activate() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(earlier.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const url = request.url.replace(/(index\.html)?([?#].*)?$/, "");
  const cached = await caches.match(url, { cacheName: CACHE, ignoreVary: true });
  if (!cached || url !== worker.registration.scope) return cached ?? fetch(request);
  const fresh = await fetch(url, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE) })
    .then((response) => (response.ok && !response.redirected ? response.blob() : null))
    .catch(() => null);
  return fresh ? new Response(fresh) : cached;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
