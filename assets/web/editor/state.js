// What the editor knows, and the parts of the page that show it. draft.js holds the text itself.

import { canGo, pendingEdits } from "./draft.js";
import { element } from "./page.js";
import { yaml } from "./source.js";
import { previewTier } from "./stage.js";

/** @import { Away, DiskFile, Draft } from "./api.js" */

export const WAYS = /** @type {const} */ (["undo", "redo"]);

export const state = {
  /** The version of the file that the draft started from. @type {DiskFile} */
  base: { name: null, text: "", version: null, faceStamp: null },
  /** A later version, held back because the draft has unsaved edits. @type {DiskFile | null} */
  newer: null,
  /** Why the page holds the only copy of a file that was once saved. */
  loss: "",
  /** Why the server does not answer, while it does not. @type {Away | null} */
  away: null,
  /** The server's last answer. @type {Draft | null} */
  draft: null,
  /** The pictures dropped on this page, by `face.ref`, since the server's copies end with it. @type {Map<string, File>} */
  dropped: new Map(),
  /** A picture that the server has not taken yet. @type {File | null} */
  unsent: null,
  /** The reading of a picture. @type {Promise<void> | null} */
  reading: null,
  /** The drawing of the card. @type {Promise<void> | null} */
  drawing: null,
  isMinting: false,
};

export const isDirty = () => yaml.value !== state.base.text || pendingEdits().length > 0 || Boolean(state.unsent);
export const isAtRisk = () => isDirty() || Boolean(state.loss);

/** Waits until the draft has all that the user has given it. */
export async function settle() {
  while (state.reading || state.drawing) await Promise.all([state.reading, state.drawing]);
}

/** A screen reader would read an alert again whenever its text is set. @type {(id: string, text: string) => void} */
function setWords(id, text) {
  if (element(id, HTMLElement).textContent !== text) element(id, HTMLElement).textContent = text;
}

export function showState() {
  const { base, newer, loss, away, draft, reading, isMinting } = state;
  const name = base.name ?? "New persona";
  const missing = base.missingFace && yaml.value.includes(base.missingFace) ? base.missingFace : "";
  const saved = base.version === null && !loss ? "Not saved yet" : isAtRisk() ? "Unsaved" : missing ? "Picture missing" : "Saved";
  document.title = `${isAtRisk() ? "• " : ""}${name} · openagent`;
  document.documentElement.classList.toggle("dirty", saved !== "Saved");
  document.body.ariaBusy = String(Boolean(reading) || isMinting);
  setWords("file", name);
  setWords("saved", reading ? "Reading the picture…" : isMinting ? "Minting…" : saved);
  setWords("lost-cause", loss);
  setWords("faceless-cause", `There is no picture ${missing}. ${state.dropped.has(missing) ? "Save to write it again." : "Put it back, or choose another."}`);
  const alerts = { offline: away, conflict: newer && !away, lost: loss && !away, faceless: missing && !away };
  for (const [id, isShown] of Object.entries(alerts)) element(id, HTMLElement).hidden = !isShown;
  const canSave = !newer && !away;
  const buttons = {
    save: canSave,
    mint: canSave && draft?.card && draft.waiting.length === 0,
    download: draft?.card && !previewTier() && !away,
    undo: canGo("undo") && !away,
    redo: canGo("redo") && !away,
  };
  for (const [id, isOn] of Object.entries(buttons)) element(id, HTMLButtonElement).disabled = !isOn;
}
