// Texts under sorted keys. Settings and unfinished games are in localStorage, which is written at once.
// The rest is in IndexedDB, with a copy in memory so that reads need not wait.
//
// IndexedDB may lose a write if the tab closes. So each write to it is first put in localStorage as a note,
// which is deleted when IndexedDB has it. A note that is still there at the next start is carried out then.

const NAME = "fangkuai";
const PREFIX = `${NAME}/`;
const TABLE = "texts";
const NOTE = "note/";
const LAST = "\uffff";

const isLocal = (/** @type {string} */ key) => /^(settings$|save\/|part\/|owner\/|note\/)/.test(key);

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {string} key @param {string | null} value */
function setLocal(key, value) {
  value === null ? localStorage.removeItem(PREFIX + key) : localStorage.setItem(PREFIX + key, value);
}

/** How many of some sorted keys come before one. @param {string[]} sorted @param {string} key */
function placeOf(sorted, key) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Texts {
  /** Hears of the first failure only. @type {(reason: string) => void} */
  onfailure = () => {};
  /** Hears the keys that another tab has changed, and those of files from this tab. @type {(keys: string[]) => void} */
  onchange = () => {};
  /** @type {string | undefined} */
  failure;
  /** Why the database could not be read. @type {string | undefined} */
  unread;

  /** @type {Storage | undefined} */
  #local;
  /** @type {IDBDatabase | undefined} */
  #database;
  /** @type {Map<string, string>} */
  #copy = new Map();
  /** The copy's keys in order, until one is added or deleted. @type {string[] | undefined} */
  #sorted;
  /** Changes that localStorage has not taken. @type {Map<string, string | null>} */
  #unsaved = new Map();
  /** Changes that IndexedDB has not taken, by the key of their note. @type {Map<string, Changes>} */
  #notes = new Map();
  #noteTime = 0;
  /** The notes that IndexedDB is working on. @type {Set<string>} */
  #committing = new Set();
  /** @type {BroadcastChannel | undefined} */
  #tabs;

  /** Whether all changes would outlast the page. A note in localStorage is as good as its changes. */
  get status() {
    return !this.#unsaved.size ? "saved" : this.#committing.size ? "saving" : "failed";
  }

  async open() {
    /** What other tabs write while the database is being read. @type {Changes[]} */
    const heard = [];
    let hear = (/** @type {Changes} */ changes) => void heard.push(changes);
    try {
      this.#tabs = new BroadcastChannel(NAME); // With site data blocked, Firefox throws even here.
      this.#tabs.onmessage = ({ data }) => hear(data);
    } catch {}
    try {
      this.#local = localStorage;
      for (const key of this.#keys(NOTE, NOTE + LAST))
        this.#notes.set(key, JSON.parse(this.get(key) ?? "[]"));
    } catch (error) {
      this.#fail(error);
    }
    await this.#read().catch((error) => {
      this.#fail(error);
      this.unread = this.failure;
    });
    for (const changes of [...this.#notes.values(), ...heard]) this.#remember(changes);
    this.#commit();

    hear = (changes) => {
      this.#remember(changes);
      this.onchange(changes.map(([key]) => key));
    };
    addEventListener(
      "storage",
      ({ key }) => key?.startsWith(PREFIX) && this.onchange([key.slice(PREFIX.length)]),
    );
  }

  /** @param {string} key */
  get(key) {
    if (!isLocal(key)) return this.#copy.get(key);
    return (
      (this.#unsaved.has(key) ? this.#unsaved.get(key) : this.#local?.getItem(PREFIX + key)) ?? undefined
    );
  }

  /** @param {string} start @param {string} stop @param {number | undefined} limit */
  scan(start, stop, limit) {
    const keys = this.#keys(start, stop, limit);
    return JSON.stringify(keys.map((key) => [key, this.get(key)]));
  }

  /** @param {string} start @param {string} stop */
  count(start, stop) {
    return this.#keys(start, stop).length;
  }

  /** @param {string} json */
  write(json) {
    /** @type {Changes} */
    const changes = JSON.parse(json);
    for (const [key, value] of changes) if (isLocal(key)) this.#unsaved.set(key, value);
    const lasting = changes.filter(([key]) => !isLocal(key));
    if (lasting.length) {
      this.#noteTime = Math.max(this.#noteTime + 1, Date.now());
      const note = `${NOTE}${this.#noteTime}/${Math.random()}`;
      this.#notes.set(note, lasting);
      this.#unsaved.set(note, JSON.stringify(lasting));
      this.#remember(lasting);
      this.#tabs?.postMessage(lasting);
    }
    this.#commit();
    this.#save();
    const files = changes.map(([key]) => key).filter((key) => key.startsWith("file/"));
    if (files.length) queueMicrotask(() => this.onchange(files));
  }

  async #read() {
    const opening = indexedDB.open(NAME, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
    this.#database = await result(opening);
    const table = this.#database.transaction(TABLE).objectStore(TABLE);
    const [keys, values] = await Promise.all([result(table.getAllKeys()), result(table.getAll())]);
    this.#remember(keys.map((key, index) => [String(key), values[index]]));
  }

  /** @param {string} start @param {string} stop */
  #keys(start, stop, limit = Infinity) {
    this.#sorted ??= [...this.#copy.keys()].sort();
    const first = placeOf(this.#sorted, start);
    const lasting = this.#sorted.slice(first, Math.min(first + limit, placeOf(this.#sorted, stop)));
    const stored = Object.keys(this.#local ?? {}).filter((key) => key.startsWith(PREFIX));
    const local = new Set([...stored.map((key) => key.slice(PREFIX.length)), ...this.#unsaved.keys()]);
    const present = [...local].filter((key) => start <= key && key < stop && this.get(key) !== undefined);
    return present.length ? [...lasting, ...present].sort().slice(0, limit) : lasting;
  }

  /** @param {Changes} changes */
  #remember(changes) {
    for (const [key, value] of changes) {
      if (value === null || !this.#copy.has(key)) this.#sorted = undefined;
      value === null ? this.#copy.delete(key) : this.#copy.set(key, value);
    }
  }

  /** Put all that is unsaved in localStorage, or none of it. So a save is never deleted without its note. */
  #save() {
    const deletionsFirst = [...this.#unsaved].sort((a, b) => +(a[1] !== null) - +(b[1] !== null));
    /** @type {Changes} */
    const undo = [];
    try {
      for (const [key, value] of deletionsFirst) {
        const before = localStorage.getItem(PREFIX + key);
        setLocal(key, value);
        undo.unshift([key, before]);
      }
      this.#unsaved.clear();
    } catch (error) {
      for (const change of undo) setLocal(...change);
      // A note may just be too large, as an import's is. All is tried again when IndexedDB has it.
      if (!this.#committing.size) this.#fail(error);
    }
  }

  async #commit() {
    const notes = [...this.#notes].filter(([note]) => !this.#committing.has(note));
    if (!notes.length || !this.#database) return;
    for (const [note] of notes) this.#committing.add(note);
    try {
      const transaction = this.#database.transaction(TABLE, "readwrite", { durability: "strict" });
      const table = transaction.objectStore(TABLE);
      for (const [key, value] of notes.flatMap(([, changes]) => changes)) {
        value === null ? table.delete(key) : table.put(value, key);
      }
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
    } catch (error) {
      return this.#fail(error);
    } finally {
      for (const [note] of notes) this.#committing.delete(note);
    }
    for (const [note] of notes) {
      this.#notes.delete(note);
      this.#unsaved.set(note, null);
    }
    this.#save();
  }

  /** @param {unknown} error */
  #fail(error) {
    if (this.failure) return;
    this.failure = error instanceof Error ? error.name : String(error);
    this.onfailure(this.failure);
  }
}
