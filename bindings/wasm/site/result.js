// Shows what a check found. Whatever came from the file reaches the page as text.

import { create, element } from "./page.js";
import { fixFor, inWords, sentence } from "./verdicts.js";

/** @import { Grade, Verification } from "./types.js" */

const result = element("result", HTMLElement);
const verdict = element("verdict", HTMLElement);
const LONGEST_QUOTE = 120;

/** The signer's own words, kept apart from ours. @type {(text: string, longest?: number) => HTMLElement} */
function quoted(text, longest = LONGEST_QUOTE) {
  const quote = create("q", text.length > longest ? `${text.slice(0, longest)}…` : text);
  quote.dir = "auto";
  return quote;
}

/** @type {(difference: { place: string, signedText: string | null }) => [string, ...(Node | string)[]] | null} */
const signedPart = ({ place, signedText }) =>
  signedText === null ? null : ["As signed", `${place[0].toUpperCase()}${place.slice(1)} is `, quoted(signedText, Infinity)];

/** @type {(change: { place: string, now: string | null }) => [string, ...(Node | string)[]] | null} */
const changedPart = ({ place, now }) => (now === null ? null : ["Now", `${place[0].toUpperCase()}${place.slice(1)} is `, quoted(now)]);

/** One of several cards in a picture. @type {(card: Verification, index: number) => HTMLElement} */
function cardLine(card, index) {
  const [tone, heading] = inWords(card);
  const item = create("li", `Card ${index + 1}: ${heading}. `);
  item.className = tone;
  item.append(...(card.name === undefined ? [] : [quoted(card.name)]), create("small", card.ok ? "" : sentence(card.reason)));
  return item;
}

/** @type {(found: Verification, grade: Grade | null) => [string, ...(Node | string)[]][]} */
function facts(found, grade) {
  const { kind, did, fault, gaps, name, role } = found;
  const { id, fingerprint, tier, org } = grade ?? found;
  const isSigned = Boolean(did) && found.verdict !== "broken";
  const faults = fault?.diagnostics.slice(0, 5).map(({ path, message, line }) => {
    return create("small", [line && `line ${line}`, path, message].filter(Boolean).join(": "));
  });
  const isListed = gaps.some((gap) => gap.message === fault?.message);
  /** @type {([string, ...(Node | string)[]] | false | null | undefined | "")[]} */
  const rows = [
    fault && !isListed && kind !== "qr" && ["Why", sentence(fault.message), ...(faults ?? []), create("small", fixFor(fault))],
    ...(found.differences ?? []).map(signedPart),
    ...(found.changes ?? []).map(changedPart),
    isSigned && name !== undefined && ["Signed as", quoted(name), ", ", quoted(role ?? "")],
    isSigned && id && fingerprint && ["Agent", create("code", `${id}·${fingerprint}`)],
    isSigned && tier && [kind === "qr" ? "That key rolls" : "Tier", tier, create("small", grade?.reason ?? found.tierReason ?? "")],
    isSigned && org && ["Organisation", `${org} vouches for it`],
    isSigned && found.listedBy && ["Registry", `${found.listedBy} lists it`],
    found.personaFrom && ["Persona from", found.personaFrom],
    found.address && ["Address", create("code", found.address)],
    isSigned && ["Key", create("code", did ?? "")],
  ];
  return rows.filter((row) => Array.isArray(row));
}

/** @type {(source: string, found: Verification, grade: Grade | null, unfetched: string[]) => void} */
export function showResult(source, found, grade, unfetched) {
  const [tone, heading, meaning] = inWords(found);
  result.className = `result ${tone}`;
  result.dataset.verdict = found.verdict;
  element("source", HTMLElement).textContent = source;
  verdict.textContent = heading;
  element("meaning", HTMLElement).textContent = meaning;
  element("cards", HTMLElement).replaceChildren(...(found.cards ?? []).map(cardLine));
  element("facts", HTMLElement).replaceChildren(
    ...facts(found, grade).flatMap(([name, ...parts]) => {
      const value = create("dd", "");
      value.append(...parts);
      return [create("dt", name), value];
    }),
  );
  // The offer to read an address says all that a gap about that address would.
  const gaps = [...found.gaps, ...(grade?.warnings ?? [])].filter((gap) => found.kind !== "qr" || gap.code !== "not-fetched");
  element("gaps", HTMLElement).replaceChildren(
    ...gaps.map((gap) => {
      const item = create("li", sentence(gap.message));
      item.append(create("small", fixFor(gap)));
      return item;
    }),
  );
  element("gaps-part", HTMLElement).hidden = gaps.length === 0;
  const lacksPersona = found.fault?.code === "persona-not-found";
  element("persona-offer", HTMLElement).hidden = !lacksPersona;
  element("contact-why", HTMLElement).textContent = lacksPersona ? "To compare this picture with the signed card, read" : "More can be checked by reading";
  element("contact-urls", HTMLElement).textContent = unfetched.join(" and ");
  element("contact-offer", HTMLElement).hidden = unfetched.length === 0;
  element("face-offer", HTMLElement).hidden = !found.gaps.some((gap) => gap.code === "face-not-at-hand" || (!found.kind && gap.code !== "revocations-unknown"));
  document.documentElement.classList.add("checked");
  result.hidden = false;
  verdict.focus();
}

/** No verdict stays on the page beside another file. */
export function hideResult() {
  result.hidden = true;
  delete result.dataset.verdict;
}

/** @type {Map<string, string>} */
const shownUrls = new Map();

/**
 * @param {"both" | "given" | "genuine"} id
 * @param {Blob | string | null} content A picture, a note in its place, or nothing.
 * @param {string} [caption]
 */
export function showFigure(id, content, caption) {
  const figure = element(id, HTMLElement);
  const [frame, words] = figure.children;
  URL.revokeObjectURL(shownUrls.get(id) ?? "");
  figure.hidden = content === null;
  words.textContent = caption ?? words.textContent;
  if (!(content instanceof Blob)) return frame.replaceChildren(content ?? "");
  const src = URL.createObjectURL(content);
  shownUrls.set(id, src);
  const picture =
    content.type === "video/mp4"
      ? Object.assign(document.createElement("video"), { src, muted: true, loop: true, autoplay: true, controls: true, playsInline: true })
      : Object.assign(document.createElement("img"), { src, alt: words.textContent });
  picture.addEventListener("error", () => picture.isConnected && frame.replaceChildren("This browser cannot show it."));
  frame.replaceChildren(picture);
}
