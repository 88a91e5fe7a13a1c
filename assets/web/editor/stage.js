// The card, and the tier that it is shown in.

import { create, element } from "./page.js";

/** @import { Drawn, Problem } from "./api.js" */

const card = element("card", HTMLElement);
const picture = element("picture", HTMLImageElement);
const standing = element("standing", HTMLElement);
const stage = element("stage", HTMLElement);
const enlarge = element("enlarge", HTMLButtonElement);
const keyNotes = element("key-notes", HTMLElement);
export const tiers = element("tiers", HTMLFieldSetElement);
const choices = [...tiers.querySelectorAll("input")];

/** @type {Record<string, string | undefined>} */
const ADVICE = {
  unsigned: "Mint it to give it an identity and reveal its tier.",
  broken: "It is not what was signed. If the change is yours, mint it again: the tier stays.",
  revoked: "A registry that you trust has revoked its key. If the agent is yours, run `openagent mint --rekey` on it.",
};

/** The tier being tried on, or null for the card as it is. */
export const previewTier = () => choices.find((choice) => choice.checked)?.value || null;

export function leavePreview() {
  choices[0].checked = true;
}

/** Enough pixels for this screen, and no more: a smaller card is drawn sooner. */
export const wantedWidth = () => Math.max(360, Math.ceil((card.clientWidth * Math.max(1.25, devicePixelRatio)) / 60) * 60);

/** On a phone the card stays in view, small, until it is asked for. @param {() => void} onResize */
export function watchSize(onResize) {
  enlarge.addEventListener("click", () => {
    const isLarge = stage.classList.toggle("large");
    enlarge.ariaExpanded = String(isLarge);
    enlarge.textContent = isLarge ? "Make the card small" : "Enlarge";
    if (!isLarge) return;
    scrollTo(0, 0);
    onResize();
  });
  card.addEventListener("click", showLarge);
}

export function showSmall() {
  if (stage.classList.contains("large")) enlarge.click();
}

function showLarge() {
  if (enlarge.offsetParent && !stage.classList.contains("large")) enlarge.click();
}

/** @type {(drawn: Drawn | null, tier: string | null) => void} */
export function showCard(drawn, tier) {
  if (!drawn) {
    card.classList.add("stale");
    standing.replaceChildren(create("b", "Not a valid persona"), create("span", "The card is drawn again once the errors are fixed."));
    return;
  }
  const look = tier?.toLowerCase() ?? drawn.standing;
  card.className = `card ${look}`;
  document.body.className = drawn.tier === "Ungraded" && !tier ? "" : look;
  picture.src = drawn.picture;
  picture.alt = `The card of ${drawn.name}: ${tier ? `a preview in ${tier}` : drawn.standingLabel}`;
  picture.hidden = false;
  const [heading, note] = tier
    ? [`Preview in ${tier}`, "Only the design. A tier comes from the key, so this cannot be downloaded."]
    : [
        `${drawn.friendlyId} · ${drawn.standingLabel} · ${drawn.completeness}% complete`,
        ADVICE[drawn.standing] ?? `Its tier is ${drawn.reason}.`,
      ];
  standing.replaceChildren(create("b", heading), create("span", note));
  element("key", HTMLElement).hidden = !drawn.keyPath;
  element("key-path", HTMLElement).textContent = drawn.keyPath;
}

/** Turns the card face up after minting, and keeps what minting had to say. @param {Problem[]} warnings */
export function reveal(warnings) {
  keyNotes.replaceChildren(...warnings.map(({ message, hint }) => create("li", [message, hint].filter(Boolean).join("; "))));
  showLarge();
  if (enlarge.offsetParent) element("key", HTMLElement).scrollIntoView({ block: "end" });
  stage.classList.add("revealed");
  stage.addEventListener("animationend", () => stage.classList.remove("revealed"), { once: true });
}
