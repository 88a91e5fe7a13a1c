// A verdict in plain words.

/** @import { Diagnostic, Verdict, Verification } from "./types.js" */
/** @typedef {[tone: "good" | "doubt" | "bad", heading: string, meaning: string]} Wording */

/** @type {Record<Verdict, Wording>} */
const OF_CARD = {
  verified: ["good", "Genuine", "This is exactly the card that was signed."],
  matches: ["good", "Matches", "This is a copy, and the card in it is the one that the agent's key signed. What lies around the card is not checked."],
  differs: ["bad", "Changed", "This picture has an agent's QR code, and is not the card that the agent signed."],
  outdated: ["doubt", "Out of date", "This was the agent's genuine card, and the agent has a newer one now."],
  retired: ["doubt", "Retired", "The agent's team has retired it, so it no longer speaks for them."],
  "partly-verified": [
    "doubt",
    "Only partly checked",
    "The signature holds, but some of this could not be checked. That part may show anything.",
  ],
  unconfirmed: [
    "doubt",
    "Not confirmed",
    "The signature holds, but something on it could not be confirmed here.",
  ],
  "qr-only": [
    "doubt",
    "No proof",
    "This is a copy of a card. Anyone can copy a QR code, so who signed it is unknown until the copy is compared with the signed persona.",
  ],
  forged: ["bad", "Forged", "Someone changed this card after it was made. It is not the card that the agent signed."],
  broken: ["bad", "Signature broken", "This is not what was signed. Believe nothing that it says."],
  unsigned: ["doubt", "Not signed", "It is a valid persona, but anyone may have written it."],
  invalid: ["bad", "Not a card or a persona", "There is nothing in it to check."],
  revoked: ["bad", "Revoked", "A registry that you trust has withdrawn this key. Someone else may hold it."],
};

/** @type {(verification: Verification) => Wording} */
export function inWords({ verdict, kind, reason, signed, fault, gaps }) {
  if (verdict === "partly-verified" && gaps.some(({ code }) => code === "video-not-read")) {
    return ["doubt", "Video not checked", "This browser cannot read the video, so it may have been painted over."];
  }
  if (fault?.code === "said-to-be-revoked") return ["bad", "Revoked", sentence(fault.message)];
  if (!kind && fault?.code === "not-fetched") return ["doubt", "Not read yet", "This is an address. Nothing is read from it until you say so."];
  if (kind === "copy" && verdict === "unconfirmed") return ["doubt", "Not confirmed", "The signed persona was found, but this copy cannot be confirmed as its card."];
  if (!kind && verdict === "verified" && gaps.length > 0) return ["doubt", "Signed", "Its words are as they were signed. Its picture was not checked."];
  if (!kind && verdict === "verified") return ["good", "Genuine", "The agent's key signed this persona, and it is unchanged since."];
  if (kind === "a2a") return [OF_CARD[verdict][0], OF_CARD[verdict][1], sentence(reason)];
  if (!kind && !signed && verdict === "unconfirmed") return ["doubt", "No proof", "Nothing in this file shows whose it is."];
  return OF_CARD[verdict];
}

/** The library's fixes assume a command line. @type {Record<string, string | undefined>} */
const FIXES = {
  "registry-not-trusted": "If you trust that registry, add it below.",
  "revocations-unknown": "Try again when that registry answers. It is in the list below.",
  "copy-differs": "Do not rely on this picture.",
  unsigned: "Ask its author for a signed copy.",
  "video-not-read": "Open this page in another browser, or check a screenshot of the video.",
  "missing-font": "Compare the card with the signed text, under The technical reasons.",
};

/** @param {string} text */
export const sentence = (text) => `${text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())}.`;

/** @type {(gap: Pick<Diagnostic, "code" | "hint">) => string} */
export const fixFor = ({ code, hint }) => FIXES[code] ?? (hint ? sentence(hint) : "");

/** What the reader should do, where no gap has a fix of its own. @type {Partial<Record<Verdict, string>>} */
const NEXT = {
  differs: "Do not rely on this picture. Ask the agent's owner for the card.",
  forged: "Do not rely on this picture. Ask the agent's owner for the card.",
  broken: "Ask the agent's owner for the genuine file.",
  revoked: "Do not trust anything that this key signed.",
  outdated: "Scan its QR code for the present card.",
  retired: "Ask its team which agent has taken its place.",
  unsigned: "Ask its author for a signed copy.",
  "qr-only": "Compare it with the signed persona, with a button below.",
};

/** @type {(found: Verification, isVouchedFor: boolean) => string} */
export function nextStep({ ok, verdict, fault, gaps }, isVouchedFor) {
  if (ok) return isVouchedFor ? "Trust it as far as you trust whoever vouches for it." : "Ask the agent's owner whether that is its key.";
  const cause = gaps[0] ?? fault;
  return NEXT[verdict] ?? (cause ? fixFor(cause) : "");
}
