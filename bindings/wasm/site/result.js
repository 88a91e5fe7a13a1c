// Shows what a check found. Whatever came from the file reaches the page as text.

import { create, element } from "./page.js";
import { fixFor, inWords, nextStep, sentence } from "./verdicts.js";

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

/** @type {(difference: { place: string, signedText: string | null }) => Row | null} */
const signedPart = ({ place, signedText }) =>
  signedText === null ? null : ["As signed", `${place[0].toUpperCase()}${place.slice(1)} is `, quoted(signedText, Infinity)];

/** @type {(change: { place: string, now: string | null }) => Row | null} */
const changedPart = ({ place, now }) => (now === null ? null : ["Now", `${place[0].toUpperCase()}${place.slice(1)} is `, quoted(now)]);

/** One of several cards in a picture. @type {(card: Verification, index: number) => HTMLElement} */
function cardLine(card, index) {
  const [tone, heading] = inWords(card);
  const item = create("li", `Card ${index + 1}: ${heading}. `);
  item.className = tone;
  item.append(...(card.name === undefined ? [] : [quoted(card.name)]), create("small", card.ok ? "" : sentence(card.reason)));
  return item;
}

/** @typedef {[string, ...(Node | string)[]]} Row A label, and what stands beside it. */
/** @typedef {(Row | false | null | undefined | "")[]} Rows */

/** @type {(id: string, rows: Rows) => void} */
function showRows(id, rows) {
  const parts = rows.flatMap((row) => {
    if (!row) return [];
    const [name, ...content] = row;
    const value = create("dd", "");
    value.append(...content);
    return [create("dt", name), value];
  });
  element(id, HTMLElement).replaceChildren(...parts);
}

/** Who signed, who vouches for them, and what to do. @type {(found: Verification, grade: Grade | null) => Rows} */
function answers(found, grade) {
  const { id, fingerprint, org } = grade ?? found;
  // Anyone can copy a QR code, so a key that only a code names has signed nothing here.
  const signer = found.did && found.verdict !== "broken" && found.kind !== "qr" && !found.cards?.length && (found.name ?? id);
  const registry = found.listedBy === "openagent" ? "the list of examples that is built into this page" : `your registry ${found.listedBy}`;
  const vouchers = [org, found.listedBy && registry].filter(Boolean).join(", and ");
  const stands = found.ok || ["partly-verified", "unconfirmed"].includes(found.verdict);
  const next = nextStep(found, Boolean(vouchers));
  return [
    signer && [stands ? "Signed by" : "Made to look like", quoted(signer, 60), ", with the key ", create("code", fingerprint ?? "")],
    signer && stands && ["Vouched for by", vouchers || "Nobody that this page could confirm. Anyone can make a key, and give it any name or organisation."],
    found.ok && found.kind && found.gaps.length > 0 && ["Not checked", sentence(found.gaps[0].message)],
    found.ok && found.says && ["It says", quoted(found.says)],
    ...(found.differences ?? []).map(signedPart),
    ...(found.changes ?? []).map(changedPart),
    next && ["What to do", next],
  ];
}

/** @type {(found: Verification, grade: Grade | null) => Rows} */
function facts(found, grade) {
  const { kind, did, fault, gaps, name, role } = found;
  const { id, fingerprint, tier, org } = grade ?? found;
  const isSigned = Boolean(did) && found.verdict !== "broken";
  const faults = fault?.diagnostics.slice(0, 5).map(({ path, message, line }) => {
    return create("small", [line && `line ${line}`, path, message].filter(Boolean).join(": "));
  });
  const isListed = gaps.some((gap) => gap.message === fault?.message);
  return [
    fault && !isListed && kind !== "qr" && ["Why", sentence(fault.message), ...(faults ?? []), create("small", fixFor(fault))],
    isSigned && name !== undefined && ["Signed as", quoted(name), ", ", quoted(role ?? "")],
    isSigned && id && fingerprint && ["Agent", create("code", `${id}·${fingerprint}`)],
    isSigned && tier && [kind === "qr" ? "That key rolls" : "Tier", tier, create("small", grade?.reason ?? found.tierReason ?? "")],
    isSigned && org && ["Organisation", `${org} vouches for it`],
    isSigned && found.listedBy && ["Registry", `${found.listedBy} lists it`],
    found.personaFrom && ["Persona from", found.personaFrom],
    found.address && ["Address", create("code", found.address)],
    isSigned && ["Key", create("code", did ?? "")],
  ];
}

/** @type {(source: string, found: Verification, grade: Grade | null, unfetched: string[], isWrongFace: boolean) => void} */
export function showResult(source, found, grade, unfetched, isWrongFace) {
  const [tone, heading, meaning] = inWords(found);
  result.className = `result ${tone}`;
  result.dataset.verdict = found.verdict;
  element("source", HTMLElement).textContent = source;
  verdict.textContent = heading;
  element("meaning", HTMLElement).textContent = meaning;
  element("cards", HTMLElement).replaceChildren(...(found.cards ?? []).map(cardLine));
  showRows("answers", answers(found, grade));
  showRows("facts", facts(found, grade));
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
  element("face-why", HTMLElement).textContent = isWrongFace
    ? "That is not the picture that was signed. Try another."
    : "If you have the agent's own picture, that can be checked too.";
  element("face-offer", HTMLElement).hidden = !isWrongFace && !found.gaps.some((gap) => gap.code === "face-not-at-hand" || (!found.kind && gap.code !== "revocations-unknown"));
  document.documentElement.classList.add("checked");
  result.hidden = false;
  verdict.focus({ preventScroll: true });
  verdict.parentElement?.scrollIntoView({ block: "nearest" });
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
  frame.replaceChildren(picture instanceof HTMLImageElement ? enlarging(picture) : picture);
}

/** @param {HTMLImageElement} picture */
function enlarging(picture) {
  const [button, dialog] = [create("button", "", "enlarge"), element("enlarged", HTMLDialogElement)];
  button.title = "Enlarge";
  button.append(picture);
  button.addEventListener("click", () => {
    Object.assign(dialog.getElementsByTagName("img")[0], { src: picture.src, alt: picture.alt });
    dialog.showModal();
  });
  return button;
}
