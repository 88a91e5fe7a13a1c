// Answers the editor's page from the module, in place of its server. Saving a file is downloading it.

import { LARGEST_FILE, pack, unpack } from "./backup.js";
import { Refusal, watchProgress, work } from "./engine.js";
import { askForKey, askIfAnother, requireKeySaved, save, showKey } from "./keep.js";
import { at, attempt, create, element } from "./page.js";
import { showShelf, watchShelf } from "./shelf.js";
import { forget, isStored, store, stored } from "./storage.js";

/** @import { Agent, Identity } from "./storage.js" */
/** @typedef {import("../../../assets/web/editor/api.js").DiskFile} DiskFile */
/** @typedef {import("../../../assets/web/editor/api.js").Draft} Draft */

/** The page expects that a server may go away. The module never does. */
export class Away extends Error {}

const STARTER = await loadProgram();

/** The agent on the page. Its key is kept, so that undoing a mint does not roll a second identity. @type {Agent} */
let agent = (await stored())[0] ?? fresh(STARTER);
/** The persona as last opened, saved or minted. @type {DiskFile} */
let file = fileOf(agent);
/** The fields of the last draft. @type {unknown} */
let fields = null;
/** Whether the worker has the agent's pictures. It has not at first, or after a crash. */
let hasPictures = false;

/** Gives a new persona's text once the program has loaded, however many tries that takes. @returns {Promise<string>} */
async function loadProgram() {
  const standing = element("standing", HTMLElement);
  const parts = ["form", "yaml", "shelf"].map((id) => element(id, HTMLElement));
  parts.forEach((part) => (part.inert = true));
  standing.textContent = "Loading the program…";
  watchProgress((words) => (standing.textContent = words));
  try {
    const { text } = await work("edit", "starter", "", null);
    watchProgress(() => {});
    parts.forEach((part) => (part.inert = false));
    return text;
  } catch (cause) {
    const retry = create("button", "Try again", "button");
    standing.replaceChildren(create("span", cause instanceof Error ? cause.message : String(cause)), retry);
    await new Promise((clicked) => retry.addEventListener("click", clicked));
    return loadProgram();
  }
}

/** @type {(text: string) => Agent} */
function fresh(text) {
  return { text, identity: null, pictures: new Map(), changed: 0 };
}

/** @type {(agent: Agent) => DiskFile} */
function fileOf({ text, identity }) {
  return { name: identity && `${identity.stem}.persona.yaml`, text, version: identity?.backedUp === text ? text : null, faceStamp: null };
}

/** Stores the agent with this draft, and with the pictures that it or its signed persona names. @param {string} text */
function keep(text) {
  Object.assign(agent, { text, changed: Date.now() });
  const pictures = [...agent.pictures].filter(([ref]) => text.includes(ref) || agent.identity?.persona.includes(ref));
  return store({ ...agent, pictures: new Map(pictures) });
}

function showOwnKey() {
  showKey(agent.identity?.key, Boolean(agent.identity?.backedUp));
}

/** Puts another agent on the page. @param {Agent} next */
async function show(next) {
  [agent, file, fields, hasPictures] = [next, fileOf(next), null, false];
  showOwnKey();
  document.dispatchEvent(new CustomEvent("open-file", { detail: file }));
  await showShelf(agent);
}

/** Opens a backup, a persona or a card, with the key and the picture if they are among the files. @param {File[]} chosen */
async function open(chosen) {
  requireKeySaved("Another agent takes the place of the key in this page.");
  if (chosen.some(({ size }) => size > LARGEST_FILE)) throw new Error("The limit for a file is 64 MiB.");
  const files = (await Promise.all(chosen.map(unpack))).flat();
  const [key, persona] = [/\.key$/i, /\.(ya?ml|json)$/i].map((ending) => files.find(({ name }) => ending.test(name)));
  const others = files.filter((it) => it !== key && it !== persona);
  const source = persona ?? others.find(({ name }) => name.includes(".card")) ?? others[0];
  if (!source) throw new Error("Open a persona or a card together with its key.");
  const bytesOf = async (/** @type {File} */ it) => new Uint8Array(await it.arrayBuffer());
  const opened = persona ? { text: await persona.text() } : await run("openCard", await bytesOf(source));
  const { value } = await run("draft", "", { text: opened.text, edits: [], new: false, tier: null, fetch: false, width: 360 }, false);
  const picture = others.find((it) => it !== source && !it.name.includes(".card"));
  const [next, face] = [fresh(opened.text), picture ? await bytesOf(picture) : opened.bytes];
  if (face) next.pictures.set(String(at(value, ["face", "ref"])), face);
  if (key) {
    // Signing is how the module tells whether this is the persona's key. The result is not used.
    const signed = await work("edit", "mint", next.text, { key: await key.text() }, face, false);
    next.identity = { did: signed.did, key: signed.key, persona: next.text, stem: stemOf(value), name: nameOf(value), backedUp: next.text };
  }
  await forget({ identity: null });
  await show(next);
}

/** @type {(operation: string, source: string | Uint8Array, request?: unknown, mayFetch?: boolean) => Promise<any>} */
async function run(operation, source, request = null, mayFetch = true) {
  try {
    const missing = hasPictures ? [] : agent.pictures;
    hasPictures = true;
    await Promise.all([...missing].map(([ref, picture]) => work("edit", "holdFace", picture, ref)));
    const face = ["mint", "render"].includes(operation) ? agent.pictures.get(faceRef()) : undefined;
    return await work("edit", operation, source, request, face, mayFetch);
  } catch (cause) {
    hasPictures &&= cause instanceof Refusal;
    throw cause;
  }
}

const faceRef = () => String(at(fields, ["face", "ref"]));
const stemOf = (value = fields) => String(at(value, ["id"]) ?? "").match(/^[a-z0-9-]{1,100}$/)?.[0] ?? "draft";

const nameOf = (value = fields) => String(at(value, ["name"]) ?? "");

const namedKey = () => at(fields, ["provenance", "created_by", "key"]);

/** @param {Identity} identity */
function namesKeyOf({ persona }) {
  const named = namedKey();
  const body = typeof named === "string" && named.split("\n").find((line) => !line.startsWith("-----"));
  return Boolean(body && persona.includes(body));
}

/** Whether the draft names the key that this page holds, another key, or none. */
const keyInDraft = () => (typeof namedKey() !== "string" ? "none" : agent.identity && namesKeyOf(agent.identity) ? "held" : "other");

/** A key is packed only with its own agent: the draft if that is the one, and otherwise the persona as it was last signed. */
async function backUp() {
  const { identity, pictures, text } = agent;
  if (!identity) return;
  const own = isOwnDraft() ? text : identity.persona;
  save(await pack(identity.stem, own, pictures, identity.key), identity.key);
  identity.backedUp = own;
  if (own === file.text) file = { ...file, version: own };
  await keep(agent.text);
}

const isOwnDraft = () => keyInDraft() === "held" && stemOf() === agent.identity?.stem;

/** @type {(text: string, request: { key?: string, rekey?: boolean }) => Promise<import("./types.js").Minted>} */
const sign = (text, request) =>
  run("mint", text, request).catch(async (cause) => {
    if (cause.code !== "wrong-key") throw cause;
    return sign(text, await askForKey(Boolean(request.key) && request.key !== agent.identity?.key));
  });

/** A draft with another name or id may be the same agent renamed, or a second one typed over it. */
async function keyToSignWith() {
  const { identity } = agent;
  // A persona that was opened without its key may be one that this browser keeps.
  const known = identity ?? (await stored()).find((it) => it.identity && namesKeyOf(it.identity))?.identity;
  if (!identity) return known ? { key: known.key } : {};
  const isRenamed = stemOf() !== identity.stem || nameOf() !== identity.name;
  const isAnother = isRenamed && keyInDraft() !== "other" && (await askIfAnother(identity.name));
  return isAnother ? { rekey: true } : { key: identity.key };
}

/** @type {Record<string, (body: any) => Promise<unknown>>} */
const ANSWERS = {
  file: async () => file,

  async draft(request) {
    const asked = agent;
    /** @type {Draft} */
    const draft = await run("draft", "", { ...request, new: request.new && !agent.identity }, request.fetch);
    if (asked !== agent) return draft;
    fields = draft.value ?? fields;
    if (draft.text !== STARTER && (draft.text !== agent.text || !agent.changed)) await keep(draft.text);
    const where = isStored() ? "This browser keeps it, but a browser may clear its storage." : "It is in this page alone, until you download it.";
    if (draft.card && agent.identity) draft.card.keyPath = where;
    return draft;
  },

  /** The picture that the draft already names keeps that name, so that nothing in the draft changes. @param {File} picture */
  async face(picture) {
    const bytes = new Uint8Array(await picture.arrayBuffer());
    const taken = await run("face", bytes);
    const [named, pin] = [faceRef(), at(fields, ["ext", "openagent-rs", "face_sha256"])];
    const isNamed = typeof pin === "string" ? taken.ref.includes(pin.slice(0, 12)) : named.split("/").pop() === picture.name;
    const ref = isNamed && !named.includes(":") ? named : taken.ref;
    agent.pictures.set(ref, bytes);
    if (ref === named) await Promise.all([run("holdFace", bytes, ref), keep(agent.text)]);
    return { ...taken, ref };
  },

  portrait: (request) => run("portrait", "", request),

  async save({ text }) {
    const key = isOwnDraft() ? agent.identity?.key : undefined;
    const name = `${stemOf()}.persona.yaml`;
    const isAlone = !key && ![...agent.pictures.keys()].some((ref) => text.includes(ref));
    // With a text type, a phone's browser would add `.txt` to the name.
    const saved = isAlone ? new File([text], name, { type: "application/octet-stream" }) : await pack(stemOf(), text, agent.pictures, key);
    save(saved, key);
    if (key && agent.identity) agent.identity.backedUp = text;
    await keep(text);
    file = { name, text, version: text, faceStamp: null };
    return { ...file, savedAs: key ? `${saved.name}, which holds its private key` : saved.name };
  },

  async mint({ text }) {
    const { did, key, persona, warnings } = await sign(text, await keyToSignWith());
    const before = agent.identity;
    // The agent that this one was typed over stays as it was last signed.
    if (before && before.key !== key) await keep(before.persona);
    const backedUp = before?.key === key ? before.backedUp : undefined;
    agent.identity = { did: String(did), key, persona, stem: stemOf(), name: nameOf(), backedUp };
    await keep(persona);
    if (!before && isStored()) await forget({ identity: null });
    showKey(key);
    await showShelf(agent);
    const isUnchanged = persona === text && key === before?.key;
    if (!isUnchanged) file = fileOf(agent);
    return { file, keyPath: isUnchanged ? null : `${stemOf()}.key`, warnings };
  },
};

/** @type {(name: string, body?: object) => Promise<any>} */
export const ask = (name, body) => ANSWERS[name](body);

/** Downloading a card is the one request whose answer is no JSON. @type {(name: string, body: any) => Promise<Response>} */
export const request = async (_, { text, format }) => new Response((await run("render", text, { format })).bytes);

watchShelf({
  open,
  async show(next) {
    requireKeySaved("Another agent takes the place of the key in this page.");
    if (!next) await forget({ identity: null });
    await show(next ?? fresh(STARTER));
  },
  async forget() {
    await forget(agent);
    await show((await stored())[0] ?? fresh(STARTER));
  },
});
element("backup", HTMLButtonElement).addEventListener("click", () => attempt(backUp));
showOwnKey();
await showShelf(agent);
