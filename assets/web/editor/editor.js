// Keeps the form, the YAML, the card and the file on disk in step. The YAML is the draft.

import { Away, ask, request } from "./api.js";
import { editForm, editYaml, forgetSteps, go, isBehindDisk, noteDiskChange, outgoing, pendingEdits, replaceAll, restart } from "./draft.js";
import { sendPicture, showFace, watchFace } from "./face.js";
import { fillForm, watchForm } from "./form.js";
import { answerTo, at, attempt, download, element, say, shortcut } from "./page.js";
import { keepForReload, rescue } from "./rescue.js";
import { showRobot, watchRobot } from "./robot.js";
import { paint, showProblems, yaml } from "./source.js";
import { leavePreview, previewTier, reveal, showCard, showSmall, tiers, wantedWidth, watchSize } from "./stage.js";
import { WAYS, isAtRisk, isDirty, settle, showState, state } from "./state.js";

/** @import { DiskFile, Draft, Edit } from "./api.js" */

const POLL_MS = 400;
const POLL_WHILE_AWAY_MS = 2000;
/** A face URL is fetched only after this pause, so that half-typed hosts are not contacted. */
const FETCH_PAUSE_MS = 1200;
/** While typing, the card is drawn at most this wide; a dense screen gets the rest after a pause. */
const QUICK_WIDTH = 600;
const SHARPEN_PAUSE_MS = 400;

const saveButton = element("save", HTMLButtonElement);
const mintButton = element("mint", HTMLButtonElement);
const downloadButton = element("download", HTMLButtonElement);

let isStale = false;
let mayFetch = true;
let maySharpen = false;
let pauseTimer = 0;
/** Saving, minting and polling take turns, so that none acts on a version that another replaced. */
let turn = Promise.resolve();

/** Notes a server that has gone, and passes any other failure on. @param {unknown} cause */
function noteAway(cause) {
  if (!(cause instanceof Away)) throw cause;
  state.away = cause;
}

async function drawOnce() {
  const [{ text, edits, accept }, tier, fetch] = [outgoing(), previewTier(), mayFetch];
  const width = maySharpen ? wantedWidth() : Math.min(QUICK_WIDTH, wantedWidth());
  mayFetch = maySharpen = false;
  /** @type {Draft} */
  const answer = await ask("draft", { text, edits, new: state.base.version === null && !state.loss, tier, fetch, width });
  state.draft = answer;
  showCard(answer.card, tier);
  // If the YAML was typed in or loaded meanwhile, the next request carries the new text.
  if (!accept(answer)) return;
  showProblems(answer.errors, answer.warnings);
  fillForm(answer);
  if (isStale) return;
  showRobot(answer);
  attempt(() => showFace(answer));
  if (answer.card?.faceIsRemote) pauseTimer = setTimeout(drawInFull, FETCH_PAUSE_MS);
  else if (answer.card && width < wantedWidth()) pauseTimer = setTimeout(sharpen, SHARPEN_PAUSE_MS);
}

async function drawUntilFresh() {
  while (isStale && !state.away) {
    isStale = false;
    await attempt(() => drawOnce().catch(noteAway));
    showState();
  }
}

/** One request is in flight at a time; whatever is typed meanwhile goes into the next. */
function redraw() {
  isStale = true;
  clearTimeout(pauseTimer);
  state.drawing ??= drawUntilFresh().finally(() => (state.drawing = null));
  showState();
  return state.drawing;
}

function sharpen() {
  maySharpen = true;
  return redraw();
}

function drawInFull() {
  mayFetch = true;
  return sharpen();
}

/** @param {Edit[]} edits */
function queue(...edits) {
  if (edits.length > 0) editForm(edits);
  return redraw();
}

/** @param {DiskFile} file */
function load(file) {
  [state.base, state.newer, state.loss] = [file, null, ""];
  replaceAll(file.text);
  return drawInFull();
}

/** Loads what another program wrote. @param {DiskFile} file */
function loadChange(file) {
  load(file);
  noteDiskChange();
}

/** @param {() => Promise<void>} action */
function inTurn(action) {
  turn = turn.then(() => attempt(action));
  return turn;
}

async function checkDisk() {
  const wasAway = state.away;
  try {
    /** @type {DiskFile} */
    const file = await ask("file");
    state.away = null;
    if (file.version === null) {
      if (state.base.version !== null || state.loss) state.loss = `${state.base.name} has been deleted or moved.`;
      [state.base, state.newer] = [{ ...file, text: state.base.text }, null];
    } else if (file.version === state.base.version || file.text === yaml.value) {
      const isRepainted = file.faceStamp && state.base.faceStamp && file.faceStamp !== state.base.faceStamp;
      if (isRepainted || file.missingFace !== state.base.missingFace) redraw();
      [state.base, state.newer, state.loss] = [file, null, ""];
    } else if (isDirty()) {
      [state.newer, state.loss] = [file, ""];
    } else {
      loadChange(file);
    }
  } catch (cause) {
    if (cause instanceof Away) state.away = cause;
    else [state.away, state.loss] = [null, `The file cannot be read: ${cause instanceof Error ? cause.message : cause}.`];
  }
  if (wasAway && !state.away) sendPicture().then(redraw);
  showState();
}

/** Undo can lead back to before another program's change, which saving would then overwrite. */
async function mayOverwrite() {
  if (isBehindDisk() && (await answerTo(element("overwriting", HTMLDialogElement))) === "overwrite") noteDiskChange();
  return !isBehindDisk();
}

async function save() {
  await settle();
  if (!(await mayOverwrite())) return;
  const isWhole = pendingEdits().length === 0;
  const { savedAs, ...file } = await ask("save", { text: yaml.value, version: state.base.version });
  const name = savedAs ?? file.name;
  state.base = file;
  state.loss = "";
  // What was saved is the new start, so an id that followed the name now stays.
  restart();
  redraw();
  if (!isWhole) say(`Saved ${name}, without the edits that wait for its errors to be fixed.`, "warning");
  else if (state.draft?.card) say(`Saved ${name}.`);
  else say(`Saved ${name}, with errors.`, "warning");
}

async function mint() {
  await settle();
  if (!(await mayOverwrite())) return;
  // Minting rewrites the text, so nothing may be typed into the old one.
  const main = element("panes", HTMLElement);
  main.inert = true;
  try {
    const { file, keyPath, warnings } = await ask("mint", { text: yaml.value, version: state.base.version });
    leavePreview();
    await load(file);
    if (!keyPath) return say("It is signed already, and nothing has changed.");
    reveal(warnings);
    say(`Minted: ${state.draft?.card?.tier}. Back up its key.`);
  } finally {
    main.inert = false;
  }
}

async function mintInTurn() {
  if (state.isMinting) return;
  state.isMinting = true;
  showState();
  await inTurn(mint);
  state.isMinting = false;
  showState();
}

async function downloadCard() {
  await settle();
  if (state.draft?.card?.standing === "broken") {
    const answer = await answerTo(element("unproved", HTMLDialogElement));
    if (answer === "mint") await mintInTurn();
    if (answer !== "anyway" && state.draft.card.standing === "broken") return;
  }
  const format = element("format", HTMLSelectElement);
  const [card, name] = [state.draft?.card, `${at(state.draft?.value, ["id"])}.card.${format.value}`];
  const isFrozen = "moves" in format.selectedOptions[0].dataset && !card?.moves;
  say(`Drawing ${name}…`);
  download(await (await request("download", { text: yaml.value, format: format.value })).blob(), name);
  if (isFrozen) say(`Downloaded ${name}. It does not move: cards do from Rare up, and this one is ${card?.tier}.`, "warning");
  else say(`Downloaded ${name}.`);
}

async function poll() {
  await inTurn(checkDisk);
  if (!state.away?.isForGood) setTimeout(poll, state.away ? POLL_WHILE_AWAY_MS : POLL_MS);
}

/** Without the server the form cannot follow, so each field keeps its own undo. @type {(way: "undo" | "redo", event: Event) => void} */
function step(way, event) {
  if (state.away) return;
  event.preventDefault();
  if (state.isMinting) return;
  go(way);
  redraw();
}

watchForm(queue);
watchFace(queue);
watchRobot(queue);
watchSize(sharpen);
yaml.addEventListener("input", () => {
  paint();
  editYaml();
  redraw();
});
tiers.addEventListener("change", redraw);
saveButton.addEventListener("click", () => inTurn(save));
mintButton.addEventListener("click", mintInTurn);
downloadButton.addEventListener("click", () => attempt(downloadCard));
element("take-disk", HTMLButtonElement).addEventListener("click", () => state.newer && loadChange(state.newer));
for (const button of document.querySelectorAll(".rescue")) button.addEventListener("click", () => rescue(state.base.name));
for (const way of WAYS) element(way, HTMLButtonElement).addEventListener("click", (event) => step(way, event));
document.addEventListener("keydown", (event) => {
  const letter = shortcut(event);
  if (letter === "z" || letter === "y") step(letter === "y" || event.shiftKey ? "redo" : "undo", event);
  if (letter !== "s") return;
  event.preventDefault();
  if (saveButton.disabled) say("It cannot be saved now. Download your draft from the notice at the top.", "warning");
  saveButton.click();
});
// The browser's own Undo, from a menu or a gesture.
document.addEventListener("beforeinput", (event) => {
  if (event.inputType.startsWith("history")) step(event.inputType === "historyUndo" ? "undo" : "redo", event);
});
// The Make page opens other agents in the same editor.
document.addEventListener("open-file", (event) => {
  leavePreview();
  showSmall();
  say("");
  load(/** @type {CustomEvent<DiskFile>} */ (event).detail);
  forgetSteps();
});
addEventListener("beforeunload", (event) => isAtRisk() && event.preventDefault());
addEventListener("pagehide", () => keepForReload(isAtRisk()));

await load(await ask("file"));
poll();
