// Shows what a check found. Whatever came from the file reaches the page as text.

import { create, element } from "./page.js";
import { fixFor, inWords, sentence } from "./verdicts.js";

/** @import { Grade, Verification } from "./types.js" */

const result = element("result", HTMLElement);
const verdict = element("verdict", HTMLElement);
const LONGEST_QUOTE = 120;

/** The signer's own words, kept apart from ours. @param {string} text */
function quoted(text) {
  const quote = create("q", text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
  quote.dir = "auto";
  return quote;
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
    isSigned && name !== undefined && ["Signed as", quoted(name), ", ", quoted(role ?? "")],
    isSigned && id && fingerprint && ["Agent", create("code", `${id}·${fingerprint}`)],
    isSigned && tier && [kind === "qr" ? "That key rolls" : "Tier", tier, create("small", grade?.reason ?? found.tierReason ?? "")],
    isSigned && org && ["Organisation", `${org} vouches for it`],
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
  element("facts", HTMLElement).replaceChildren(
    ...facts(found, grade).flatMap(([name, ...parts]) => {
      const value = create("dd", "");
      value.append(...parts);
      return [create("dt", name), value];
    }),
  );
  const gaps = [...found.gaps, ...(grade?.warnings ?? [])];
  element("gaps", HTMLElement).replaceChildren(
    ...gaps.map((gap) => {
      const item = create("li", sentence(gap.message));
      item.append(create("small", fixFor(gap)));
      return item;
    }),
  );
  element("gaps-part", HTMLElement).hidden = gaps.length === 0;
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
 * @param {"given" | "genuine"} id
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
