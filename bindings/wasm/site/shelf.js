// The bar for the agents that this browser keeps: starting one, opening one, and forgetting one.

import { answerTo, attempt, create, element } from "./page.js";
import { placeOf, stored } from "./storage.js";

/** @import { Agent } from "./storage.js" */

const list = element("agents", HTMLSelectElement);
const chooser = element("open-files", HTMLInputElement);

/** @param {Pick<Agent, "identity">} current */
export async function showShelf(current) {
  const others = (await stored()).filter((agent) => placeOf(agent) !== placeOf(current));
  const option = (/** @type {Pick<Agent, "identity">} */ agent) =>
    Object.assign(create("option", agent.identity?.name ?? "Not minted yet"), { value: placeOf(agent) });
  list.replaceChildren(...[current, ...others].map(option));
}

/**
 * @param {object} actions
 * @param {(agent: Agent | null) => Promise<void>} actions.show Given null, it starts a new agent.
 * @param {(files: File[]) => Promise<void>} actions.open
 * @param {() => Promise<void>} actions.forget
 */
export function watchShelf({ show, open, forget }) {
  element("panes", HTMLElement).before(element("shelf", HTMLElement));
  const find = async (/** @type {string} */ place) => (await stored()).find((agent) => placeOf(agent) === place) ?? null;
  /** There is one place for an agent that has no key, so ask before another takes it. */
  const mayDropDraft = async () => !(await find(placeOf({ identity: null }))) || (await answerTo(element("dropping", HTMLDialogElement))) === "drop";
  /** @param {File[]} files */
  const openFiles = (files) => attempt(async () => void ((await mayDropDraft()) && (await open(files))));

  list.addEventListener("change", () => attempt(async () => show(await find(list.value))));
  element("new-agent", HTMLButtonElement).addEventListener("click", () => attempt(async () => void ((await mayDropDraft()) && (await show(null)))));
  element("forget", HTMLButtonElement).addEventListener("click", async () => {
    if ((await answerTo(element("forgetting", HTMLDialogElement))) === "forget") await attempt(forget);
  });
  element("open", HTMLButtonElement).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    await openFiles([...(chooser.files ?? [])]);
    chooser.value = "";
  });
  // One picture is a face, and the editor takes it. A card is named ID.card.png.
  const takeDrop = (/** @type {DragEvent} */ event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.some(({ name }) => /\.(ya?ml|json|key|zip)$|\.card\b/i.test(name))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    document.documentElement.classList.remove("dropping");
    openFiles(files);
  };
  document.addEventListener("drop", takeDrop, { capture: true });
}
