// The agents that this browser keeps, each under its did, until the user forgets them.

/**
 * @typedef {{ did: string, key: string, persona: string, stem: string, name: string, backedUp?: string }} Identity
 *   A private key, and the persona as it was last signed with it. `backedUp` is the persona in the last backup.
 * @typedef {{ text: string, identity: Identity | null, pictures: Map<string, Uint8Array<ArrayBuffer>>, changed: number }} Agent
 *   `text` is the draft, and `pictures` are by `face.ref`.
 */

const STORE = "agents";
/** The one agent that has no key yet. */
const DRAFT = "draft";

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("openagent", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return done(request);
}

const database = await open().catch(() => null);
let hasFailed = !database;

/** False where storage is off or full. The page then holds the only copy. */
export const isStored = () => !hasFailed;

/** @param {Pick<Agent, "identity">} agent */
export const placeOf = ({ identity }) => identity?.did ?? DRAFT;

/** Waits until the change is on the disk. @param {(store: IDBObjectStore) => void} change */
async function write(change) {
  try {
    const transaction = /** @type {IDBDatabase} */ (database).transaction(STORE, "readwrite");
    change(transaction.objectStore(STORE));
    await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
    hasFailed = false;
  } catch {
    hasFailed = true;
  }
}

/** @param {Agent} agent */
export const store = (agent) => write((agents) => agents.put(agent, placeOf(agent)));

/** @param {Pick<Agent, "identity">} agent */
export const forget = (agent) => write((agents) => agents.delete(placeOf(agent)));

/** The one that was changed last comes first. @returns {Promise<Agent[]>} */
export async function stored() {
  const all = database ? await done(database.transaction(STORE).objectStore(STORE).getAll()).catch(() => []) : [];
  return all.sort((a, b) => b.changed - a.changed);
}
