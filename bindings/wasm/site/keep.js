// The questions about keys, and the backup that keeps a key safe.

import { answerTo, download, element } from "./page.js";
import { isStored } from "./storage.js";

const LARGEST_KEY = 1 << 16;

const button = element("backup", HTMLButtonElement);
const dialog = element("other-key", HTMLDialogElement);
const renamed = element("renamed", HTMLDialogElement);
const chooser = element("key-file", HTMLInputElement);
/** The key on the page. @type {string | undefined} */
let held;
/** The keys that are in a file. @type {Set<string | undefined>} */
const safe = new Set([undefined]);

/** @type {(key: string | undefined, isInFile?: boolean) => void} */
export function showKey(key, isInFile) {
  held = key;
  if (isInFile) safe.add(key);
  button.className = `button ${safe.has(held) ? "safe" : "primary"}`;
}

/** @type {(backup: File, key?: string) => void} */
export function save(backup, key) {
  download(backup, backup.name);
  safe.add(key);
  showKey(held);
}

/** Where the browser stores nothing, the page's one key must be safe before it takes another. @param {string} why */
export function requireKeySaved(why) {
  if (!isStored() && !safe.has(held)) throw new Error(`${why} Download its backup first, so that it is not lost.`);
}

/** Asks whether the draft is another agent than the one that was minted under `name`. @param {string} name */
export async function askIfAnother(name) {
  element("renamed-from", HTMLElement).textContent = name;
  const answer = await answerTo(renamed);
  if (!answer) throw new Error("It was not minted.");
  if (answer === "another") requireKeySaved("A new agent gets a new key, in place of the one in this page.");
  return answer === "another";
}

/**
 * Asks how to sign a persona that has another key than this page's.
 * @param {boolean} wasWrong The key that was just chosen is not its key either.
 * @returns {Promise<{ key?: string, rekey?: boolean }>}
 */
export async function askForKey(wasWrong) {
  requireKeySaved("This persona has another key than the one in this page.");
  element("wrong-key", HTMLElement).hidden = !wasWrong;
  chooser.value = "";
  const answer = await answerTo(dialog);
  const chosen = chooser.files?.[0];
  if (chosen) return { key: await chosen.slice(0, LARGEST_KEY).text() };
  if (answer === "rekey") return { rekey: true };
  throw new Error("It was not minted.");
}

element("key-path", HTMLElement).after(element("keep", HTMLElement));
element("choose-key", HTMLButtonElement).addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => dialog.close());
addEventListener("beforeunload", (event) => !safe.has(held) && event.preventDefault());
