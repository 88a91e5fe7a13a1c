// A verdict in plain words.

/** @import { Diagnostic, Verdict, Verification } from "./types.js" */
/** @typedef {[tone: "good" | "doubt" | "bad", heading: string, meaning: string]} Wording */

/** @type {Record<Verdict, Wording>} */
const OF_CARD = {
  verified: ["good", "Genuine", "The agent's key signed this persona, and the picture is exactly its card."],
  matches: ["good", "Matches", "This is a copy, and the card in it is the one that the agent's key signed. What lies around the card is not checked."],
  differs: ["bad", "Changed", "This picture has an agent's QR code, and is not the card that the agent signed."],
  outdated: ["doubt", "Out of date", "This was the agent's genuine card, and the agent has a newer one now."],
  retired: ["doubt", "Retired", "The agent's team has retired it, so it no longer speaks for them."],
  "partly-verified": [
    "doubt",
    "Signed, and partly checked",
    "The persona inside is genuine. Some of the card could not be checked, so compare it with the one drawn afresh.",
  ],
  unconfirmed: [
    "doubt",
    "Not confirmed",
    "The signature holds, but something below could not be confirmed here. Until it is, do not rely on this.",
  ],
  "qr-only": [
    "doubt",
    "No proof",
    "This is a copy, and anyone can copy a QR code. To check the rest, it must be compared with the signed persona.",
  ],
  forged: ["bad", "Forged", "The persona inside is genuine, and this picture is not its card."],
  broken: ["bad", "Signature broken", "This is not what was signed. Believe nothing that it says."],
  unsigned: ["doubt", "Not signed", "It is a valid persona, but anyone may have written it."],
  invalid: ["bad", "Not a card or a persona", "There is nothing in it to check."],
  revoked: ["bad", "Revoked", "A registry that you trust has withdrawn this key. Someone else may hold it."],
};

/** @type {(verification: Verification) => Wording} */
export function inWords({ verdict, kind, reason, signed, fault }) {
  if (!kind && fault?.code === "not-fetched") return ["doubt", "Not read yet", "This is an address. Nothing is read from it until you say so."];
  if (kind === "copy" && verdict === "unconfirmed") return ["doubt", "Not confirmed", "The signed persona was found, but this copy cannot be confirmed as its card. The reasons are below."];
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
  "video-not-read": "Compare the two by eye, ask for a PNG, or check the video with the openagent program.",
  "missing-font": "A page cannot use your fonts. Compare that text with the card, or use the openagent program.",
};

/** @param {string} text */
export const sentence = (text) => `${text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())}.`;

/** @type {(gap: Pick<Diagnostic, "code" | "hint">) => string} */
export const fixFor = ({ code, hint }) => FIXES[code] ?? (hint ? sentence(hint) : "");
