// The draft and its history: the YAML as last loaded or typed, and the form's edits since.

import { setText, yaml } from "./source.js";

/** @import { Draft, Edit } from "./api.js" */
/** @typedef {{ typed: string, edits: Map<string, Edit>, seen: number }} Step */

/** Changes in one place make one step to undo, until they pause for this long. */
const STEP_PAUSE_MS = 1000;
const MOST_STEPS = 200;

/**
 * Form edits are always applied to this, so a value that was empty or needed quotes halfway
 * through a word leaves no trace in the file.
 */
let typed = "";
/** By dotted path. @type {Map<string, Edit>} */
let edits = new Map();
/** The edits that the YAML pane does not show yet. @type {Set<Edit>} */
let pending = new Set();
let restarts = 0;
/** How many changes by other programs have been loaded, and how many of them the draft comes after. */
let [diskChanges, seen] = [0, 0];
/** @type {Record<"undo" | "redo", Step[]>} */
const history = { undo: [], redo: [] };
let last = { place: "", time: 0 };

export const pendingEdits = () => [...pending];
/** @param {string} path */
export const editAt = (path) => edits.get(path);
/** @param {"undo" | "redo"} way */
export const canGo = (way) => history[way].length > 0;

export const isBehindDisk = () => seen < diskChanges;

/** The draft now comes after all that is on disk, and the steps before it do not. */
export function noteDiskChange() {
  seen = ++diskChanges;
}

/** Undo must not lead from one agent back into another. */
export function forgetSteps() {
  history.undo = [];
  history.redo = [];
}

/** Notes the draft before a change. @param {string} place Empty for a step of its own. */
function remember(place) {
  const time = performance.now();
  if (!place || place !== last.place || time - last.time > STEP_PAUSE_MS) {
    history.undo = [...history.undo.slice(1 - MOST_STEPS), { typed, edits: new Map(edits), seen }];
  }
  [history.redo, last] = [[], { place, time }];
}

/** Takes the pane's text as the new start. An edit that it does not show yet is kept. */
export function restart() {
  typed = yaml.value;
  restarts += 1;
  edits.forEach((edit, path) => pending.has(edit) || edits.delete(path));
}

/** @param {Edit[]} changes */
export function editForm(changes) {
  remember(changes.length === 1 ? changes[0].path.join(".") : "");
  for (const edit of changes) {
    const path = edit.path.join(".");
    pending.delete(edits.get(path) ?? edit);
    edits.set(path, edit);
    pending.add(edit);
  }
}

export function editYaml() {
  remember("the YAML");
  restart();
}

/** @param {string} text */
export function replaceAll(text) {
  if (restarts > 0 && (text !== yaml.value || pending.size > 0)) remember("");
  pending.clear();
  setText(text);
  restart();
}

/** @param {"undo" | "redo"} way */
export function go(way) {
  const step = history[way].pop();
  if (!step) return;
  history[way === "undo" ? "redo" : "undo"].push({ typed, edits, seen });
  ({ typed, edits, seen } = step);
  [pending, last] = [new Set(edits.values()), { place: "", time: 0 }];
  restarts += 1;
  if (edits.size === 0) setText(typed);
}

/** What to send, and how to take the answer: `accept` is false if the YAML has moved on. */
export function outgoing() {
  const [sent, started] = [[...edits.values()], restarts];
  /** @param {Draft} answer */
  const accept = ({ text, waiting }) => {
    if (started !== restarts) return false;
    sent.forEach((edit, index) => waiting.includes(index) || pending.delete(edit));
    setText(text);
    return true;
  };
  return { text: typed, edits: sent, accept };
}
