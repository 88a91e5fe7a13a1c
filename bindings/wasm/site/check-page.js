// The Check page: takes a file in any way that it may come, and has it checked.

import { watchProgress, work } from "./engine.js";
import { attempt, element } from "./page.js";
import { noteStates, suggestRegistry, trusted, watchRegistries } from "./registries.js";
import { hideResult, showFigure, showResult } from "./result.js";

/** @import { Verification } from "./types.js" */
/** @typedef {{ name: string, file: Uint8Array<ArrayBuffer>, face?: Uint8Array, personas?: Uint8Array[], mayFetch: boolean, isSaidRevoked?: boolean }} Subject */

const GENUINE_WIDTH = 600;
const LARGEST_FILE = 512 << 20;

const state = {
  /** The file that was checked last, and what the reader added to it. @type {Subject | null} */
  subject: null,
  /** Counts the checks, so that a slow one never shows its verdict for a later file. */
  turn: 0,
  isChecking: false,
  /** What the page is waiting for, or why the check failed. */
  progress: "",
  /** Starts the check again, if that may help. @type {(() => void) | null} */
  retry: null,
  /** A card on another site, which is fetched only after a click. @type {{ url: string, fetch: () => void } | null} */
  linked: null,
  /** @type {Parameters<typeof showResult> | null} */
  result: null,
};

/** Every change of the state goes through here. @param {Partial<typeof state>} changes */
function update(changes) {
  const { progress, retry, linked, result } = Object.assign(state, changes);
  element("progress", HTMLElement).textContent = progress;
  Object.assign(element("retry", HTMLButtonElement), { hidden: !retry, onclick: retry });
  element("linked", HTMLElement).hidden = !linked;
  element("linked-url", HTMLElement).textContent = linked?.url ?? "";
  element("fetch-linked", HTMLButtonElement).onclick = linked?.fetch ?? null;
  if (!result) hideResult();
  else if (changes.result) showResult(...result);
}

/** Takes the last verdict off the page, and gives up on any check that is under way. */
const clear = () => update({ turn: state.turn + 1, isChecking: false, progress: "", retry: null, linked: null, result: null });

/** A gallery knows of revocations that the reader's registries may not. Its word can only lower a verdict. @type {(found: Verification) => Verification} */
function saidToBeRevoked(found) {
  const message = "the gallery that sent you here says that a registry has revoked this key, though none of your own registries says so";
  const fault = { code: "said-to-be-revoked", message, hint: null, diagnostics: [] };
  return found.verdict === "revoked" ? found : { ...found, ok: false, verdict: "revoked", fault };
}

/** A browser tells other pictures by their content. @param {Uint8Array<ArrayBuffer>} file */
function asPicture(file) {
  const start = new TextDecoder().decode(file.subarray(0, 8));
  const type = start.endsWith("ftyp") ? "video/mp4" : start.startsWith("<") ? "image/svg+xml" : "image/png";
  return new Blob([file], { type });
}

/** @type {(asked: Subject, found: Verification, isCurrent: () => boolean) => Promise<void>} */
async function showCards({ file, face, mayFetch }, found, isCurrent) {
  const marks = { differs: "Red marks each difference.", unconfirmed: "Amber marks any part that is unclear." };
  showFigure("both", found.bytes ? asPicture(found.bytes) : null, Reflect.get(marks, found.verdict) ?? "");
  // For an address that was typed, the file is only its text.
  const isAddress = new TextDecoder().decode(file.subarray(0, 4)) === "http";
  showFigure("given", found.kind === "card" && !isAddress ? asPicture(file) : null);
  if (!found.id || found.kind === "a2a" || found.kind === "copy" || isAddress || ["broken", "revoked"].includes(found.verdict)) return showFigure("genuine", null);
  const caption = found.did ? "The genuine card, drawn afresh" : "Its card";
  showFigure("genuine", "Drawing…", caption);
  try {
    const { bytes, warnings } = await work("redraw", { file, face, mayFetch, trusted: [] }, GENUINE_WIDTH);
    const note = warnings.some(({ path }) => path === "face.ref") ? ". A robot stands in for its own picture, which is not at hand." : "";
    if (isCurrent()) showFigure("genuine", new Blob([bytes], { type: "image/png" }), caption + note);
  } catch (cause) {
    if (isCurrent()) showFigure("genuine", `It cannot be drawn: ${cause instanceof Error ? cause.message : cause}`);
  }
}

/** @param {() => Promise<Subject>} read */
async function check(read) {
  clear();
  const { turn } = state;
  const [isCurrent, retry] = [() => turn === state.turn, () => check(read)];
  update({ isChecking: true, progress: "Checking…" });
  try {
    const asked = await read();
    if (!isCurrent()) return;
    update({ subject: asked });
    const registries = trusted();
    const { verification, grade, isWrongFace, states } = await work("check", { ...asked, trusted: registries });
    noteStates(registries, states);
    if (!isCurrent()) return;
    const found = asked.isSaidRevoked ? saidToBeRevoked(verification) : verification;
    const subject = isWrongFace ? { ...asked, face: undefined } : asked;
    // A card that is verified whole has no use for its face's address.
    const unfetched = found.kind && found.ok ? [] : (grade ?? found).unfetched;
    update({
      subject,
      isChecking: false,
      progress: "",
      retry: found.gaps.some(({ code }) => code === "revocations-unknown") ? retry : null,
      result: [asked.name, found, found.ok ? grade : null, unfetched, isWrongFace],
    });
    await showCards(subject, found, isCurrent);
  } catch (cause) {
    if (isCurrent()) update({ isChecking: false, retry, progress: `It was not checked. ${cause instanceof Error ? cause.message : cause}` });
  }
}

/** @param {Blob} file */
async function bytesOf(file) {
  if (file.size > LARGEST_FILE) throw new Error("The limit for a card is 512 MiB.");
  return new Uint8Array(await file.arrayBuffer());
}

/** @type {(name: string, file: Blob) => Promise<void>} */
const checkFile = (name, file) => check(async () => ({ name, file: await bytesOf(file), mayFetch: false }));

/** @param {Partial<Subject>} changes */
function checkAgain(changes = {}) {
  const earlier = state.subject;
  if (earlier) check(async () => ({ ...earlier, ...changes }));
}

/** @type {(button: string, input: string, take: (file: File) => unknown) => void} */
function watchChooser(button, input, take) {
  const chooser = element(input, HTMLInputElement);
  element(button, HTMLButtonElement).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    if (file) take(file);
    chooser.value = "";
  });
}

/** A gallery links here with `#card=URL`, and perhaps `&registry=URL&key=KEY` or `&revoked`. */
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [card, registry, key] = ["card", "registry", "key"].map((name) => link.get(name));
  if (registry && key && URL.canParse(registry, location.href)) suggestRegistry(new URL(registry, location.href).href, key);
  const url = card && URL.canParse(card, location.href) ? new URL(card, location.href) : null;
  if (!url || !/^https?:$/.test(url.protocol)) return update({ linked: null });
  clear();
  const fetch = () => check(async () => ({ name: url.href, file: await work("readCard", url.href), mayFetch: false, isSaidRevoked: link.has("revoked") }));
  update({ subject: null, linked: { url: url.href, fetch } });
  if (url.origin === location.origin) fetch();
}

watchChooser("choose", "file", (file) => checkFile(file.name, file));
watchChooser("photograph", "camera", (file) => checkFile("The photograph", file));
watchChooser("choose-persona", "persona", (file) => attempt(async () => checkAgain({ personas: [await bytesOf(file)] })));
watchChooser("choose-face", "face", (file) => attempt(async () => checkAgain({ face: await bytesOf(file) })));
element("contact", HTMLButtonElement).addEventListener("click", () => checkAgain({ mayFetch: true }));
element("typed", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  checkFile("The text", new Blob([new FormData(element("typed", HTMLFormElement)).get("text") ?? ""]));
});
document.addEventListener("paste", ({ clipboardData, target }) => {
  const [file, text] = [clipboardData?.files[0], clipboardData?.getData("text")];
  if (file) checkFile(file.name, file);
  else if (text && !(target instanceof Element && target.closest("input, textarea"))) checkFile("The text", new Blob([text]));
});
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.documentElement.classList.toggle("dropping", type === "dragover");
    const file = event.dataTransfer.files[0];
    if (type === "drop" && file) checkFile(file.name, file);
  });
}
addEventListener("hashchange", followLink);
watchRegistries(checkAgain);
watchProgress((progress) => state.isChecking && update({ progress }));

// If this fails, the first check loads the program again and says why.
work("prepare", "check").catch(() => {});
followLink();
