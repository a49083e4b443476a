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

const isLocal = (/** @type {string} */ key) => /^(settings$|save\/|part\/|note\/)/.test(key);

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

export class Texts {
  /** Hears of the first failure only. @type {(reason: string) => void} */
  onfailure = () => {};
  /** Hears the keys that another tab has changed. @type {(keys: string[]) => void} */
  onchange = () => {};
  /** @type {string | undefined} */
  failure;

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
  #tabs = new BroadcastChannel(NAME);

  async open() {
    /** What other tabs write while the database is being read. @type {Changes[]} */
    const heard = [];
    this.#tabs.onmessage = ({ data }) => heard.push(data);
    try {
      this.#local = localStorage;
      for (const key of this.#keys(NOTE, NOTE + LAST))
        this.#notes.set(key, JSON.parse(this.get(key) ?? "[]"));
    } catch (error) {
      this.#fail(error);
    }
    await this.#read().catch((error) => this.#fail(error));
    for (const changes of [...this.#notes.values(), ...heard]) this.#remember(changes);
    if (this.#notes.size) this.#commit();

    this.#tabs.onmessage = (/** @type {MessageEvent<Changes>} */ { data }) => {
      this.#remember(data);
      this.onchange(data.map(([key]) => key));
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
    const keys = this.#keys(start, stop).slice(0, limit);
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
      this.#tabs.postMessage(lasting);
    }
    this.#save();
    if (lasting.length) this.#commit();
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
  #keys(start, stop) {
    const inRange = (/** @type {string} */ key) => start <= key && key < stop;
    this.#sorted ??= [...this.#copy.keys()].sort();
    const stored = Object.keys(this.#local ?? {}).filter((key) => key.startsWith(PREFIX));
    const local = new Set([...stored.map((key) => key.slice(PREFIX.length)), ...this.#unsaved.keys()]);
    const present = [...local].filter((key) => inRange(key) && this.get(key) !== undefined);
    return [...this.#sorted.filter(inRange), ...present].sort();
  }

  /** @param {Changes} changes */
  #remember(changes) {
    for (const [key, value] of changes) value === null ? this.#copy.delete(key) : this.#copy.set(key, value);
    this.#sorted = undefined;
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
      if (!this.#notes.size) this.#fail(error);
    }
  }

  async #commit() {
    const notes = [...this.#notes];
    try {
      if (!this.#database) return;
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
