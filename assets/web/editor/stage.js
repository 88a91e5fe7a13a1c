// The card, and the tier that it is shown in.

import { create, element } from "./page.js";

/** @import { Drawn } from "./api.js" */

const card = element("card", HTMLElement);
const picture = element("picture", HTMLImageElement);
const standing = element("standing", HTMLElement);
export const tiers = element("tiers", HTMLFieldSetElement);
const choices = [...tiers.querySelectorAll("input")];

/** @type {Record<string, string | undefined>} */
const ADVICE = {
  unsigned: "Mint it to give it an identity and reveal its tier.",
  broken: "It is not what was signed. If the change is yours, mint it again: the tier stays.",
};

/** The tier being tried on, or null for the card as it is. */
export const previewTier = () => choices.find((choice) => choice.checked)?.value || null;

export function leavePreview() {
  choices[0].checked = true;
}

/** Enough pixels for this screen, and no more: a smaller card is drawn sooner. */
export const wantedWidth = () => Math.ceil((card.clientWidth * Math.max(1.25, devicePixelRatio)) / 60) * 60;

/** @type {(drawn: Drawn | null, tier: string | null) => void} */
export function showCard(drawn, tier) {
  if (!drawn) {
    card.classList.add("stale");
    standing.replaceChildren(create("b", "Not a valid persona"), "The card is drawn again once the errors are fixed.");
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
  standing.replaceChildren(create("b", heading), note);
}

/** Turns the card face up, as after minting. */
export function reveal() {
  card.classList.add("revealed");
}
