// Answers the editor's page from the module, in place of its server. Saving a file is downloading it.

import { Refusal, work } from "./engine.js";
import { askForKey, askIfAnother, isSafe, offer, save } from "./keep.js";
import { at, element } from "./page.js";

/** @typedef {import("../../../assets/web/editor/api.js").DiskFile} DiskFile */
/** @typedef {import("../../../assets/web/editor/api.js").Draft} Draft */

/** The page expects that a server may go away. The module never does. */
export class Away extends Error {}

/** The persona as last saved or minted. @type {DiskFile} */
let file = { name: null, text: await starter(), version: null, faceStamp: null };
/** The fields of the last draft. @type {unknown} */
let fields = null;
/**
 * The agent that was minted last. Its key is kept so that undoing a mint does not roll a second identity.
 * @type {{ key: string, persona: string, stem: string, name: string } | null}
 */
let held = null;
/** By `face.ref`. @type {Map<string, Uint8Array<ArrayBuffer>>} */
const pictures = new Map();
/** The worker has crashed, and the next one has not been given the pictures. */
let hasForgotten = false;

async function starter() {
  const standing = element("standing", HTMLElement);
  const parts = [element("form", HTMLElement), element("yaml", HTMLElement)];
  parts.forEach((part) => (part.inert = true));
  standing.textContent = "Loading the program…";
  const { text } = await work("edit", "starter", "", null).catch((cause) => {
    standing.textContent = cause.message;
    throw cause;
  });
  parts.forEach((part) => (part.inert = false));
  return text;
}

/** @type {(operation: string, source: string | Uint8Array, request?: unknown, mayFetch?: boolean) => Promise<any>} */
async function run(operation, source, request = null, mayFetch = true) {
  try {
    for (const picture of hasForgotten ? pictures.values() : []) await work("edit", "face", picture, null);
    hasForgotten = false;
    const face = ["mint", "render"].includes(operation) ? pictures.get(faceRef()) : undefined;
    return await work("edit", operation, source, request, face, mayFetch);
  } catch (cause) {
    hasForgotten ||= !(cause instanceof Refusal);
    throw cause;
  }
}

const faceRef = () => String(at(fields, ["face", "ref"]));
const stem = () => String(at(fields, ["id"]) ?? "").match(/^[a-z0-9-]{1,100}$/)?.[0] ?? "draft";

/** The files that the command line needs in one folder, under the names that it looks for. @param {string} text */
function filesOf(text) {
  const named = [...pictures].filter(([ref]) => text.includes(ref));
  return [
    { label: "Persona", name: `${stem()}.persona.yaml`, content: text },
    ...named.map(([ref, content]) => ({ label: "Picture", name: ref.replace("./", ""), content })),
  ];
}

const nameOf = () => String(at(fields, ["name"]) ?? "");

/** Whether the draft names the key that this page holds, another key, or none. */
function keyInDraft() {
  const named = at(fields, ["provenance", "created_by", "key"]);
  if (typeof named !== "string") return "none";
  const body = named.split("\n").find((line) => !line.startsWith("-----")) ?? named;
  return held?.persona.includes(body) ? "held" : "other";
}

/** The key always goes by the name of the agent that it was minted for. @param {string} text */
function offerAll(text) {
  if (held) offer([{ label: "Key", name: `${held.stem}.key`, content: held.key }, ...filesOf(text)]);
}

/** @type {(text: string, request: { key?: string, rekey?: boolean }) => Promise<import("./types.js").Minted>} */
const sign = (text, request) =>
  run("mint", text, request).catch(async (cause) => {
    if (cause.code !== "wrong-key") throw cause;
    return sign(text, await askForKey(Boolean(request.key) && request.key !== held?.key));
  });

/** A draft with another name or id may be the same agent renamed, or a second one typed over it. */
async function keyToSignWith() {
  if (!held) return {};
  const isRenamed = stem() !== held.stem || nameOf() !== held.name;
  const isAnother = isRenamed && keyInDraft() !== "other" && (await askIfAnother(held.name));
  return isAnother ? { rekey: true } : { key: held.key };
}

/** @type {Record<string, (body: any) => Promise<unknown>>} */
const ANSWERS = {
  /** A minted persona is saved once it is downloaded. */
  async file() {
    const isShown = element("yaml", HTMLTextAreaElement).value === file.text;
    if (isShown && isSafe({ name: file.name ?? "", content: file.text })) file = { ...file, version: file.text };
    return file;
  },

  async draft(request) {
    /** @type {Draft} */
    const draft = await run("draft", "", { ...request, new: request.new && !held }, request.fetch);
    fields = draft.value ?? fields;
    if (draft.card && held) draft.card.keyPath = "It is in this page alone, until you download it.";
    return draft;
  },

  /** @param {Blob} picture */
  async face(picture) {
    const bytes = new Uint8Array(await picture.arrayBuffer());
    const taken = await run("face", bytes);
    pictures.set(taken.ref, bytes);
    return taken;
  },

  portrait: (request) => run("portrait", "", request),

  async save({ text }) {
    const files = filesOf(text);
    if (keyInDraft() === "held" && stem() === held?.stem) offerAll(text);
    save(files);
    return (file = { name: files[0].name, text, version: text, faceStamp: null });
  },

  async mint({ text }) {
    const minted = await sign(text, await keyToSignWith());
    const isUnchanged = minted.persona === text && minted.key === held?.key;
    held = { key: minted.key, persona: minted.persona, stem: stem(), name: nameOf() };
    offerAll(minted.persona);
    if (!isUnchanged) file = { name: `${stem()}.persona.yaml`, text: minted.persona, version: null, faceStamp: null };
    return { file, keyPath: isUnchanged ? null : `${stem()}.key`, warnings: minted.warnings };
  },
};

/** @type {(name: string, body?: object) => Promise<any>} */
export const ask = (name, body) => ANSWERS[name](body);

/** Downloading a card is the one request whose answer is no JSON. @type {(name: string, body: any) => Promise<Response>} */
export const request = async (_, { text, format }) => new Response((await run("render", text, { format })).bytes);
