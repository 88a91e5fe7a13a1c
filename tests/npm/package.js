// The packed package, as a project that has installed it. It runs there, with the paths of the repository and of
// the native binary as its arguments.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createPrivateKey, createPublicKey, sign } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { challenge, cosignReceipt, present, respond, signReceipt, verifyHandshake, verifyReceipt } from "openagent-rs";
import { OpenAgentError, mint, prompt, render, signedText, tier, validate, verify } from "openagent-rs";

const [repository, binary] = process.argv.slice(2);
const read = (path) => readFileSync(join(repository, path));
const json = (path) => JSON.parse(read(path));
const native = (...words) => execFileSync(binary, words, { stdio: "pipe" }).toString();
const example = (id) => [read(`examples/${id}.persona.yaml`), { face: read(`examples/faces/${id}.png`) }];

const REED = `openagent: "0.2"
id: reed
name: Reed
role: Lock keeper
behavior: Opens the gates in turn.
face: { ref: face.png, anchor: flat cap }
voice: { written: { rules: [say the level first], sample: Two feet to go. } }
`;

function keyOf(seedHex) {
  const key = Buffer.from(`302e020100300506032b657004220420${seedHex}`, "hex");
  return createPrivateKey({ key, format: "der", type: "pkcs8" });
}

// First, while only the small module is loaded.
test("cards of every released layout verify, whichever script they are in", async () => {
  for (const name of ["1.png", "2.png", "2.jpg", "2.svg", "2.apng", "2.gif", "2.webp"]) {
    assert.match((await verify(read(`tests/fixtures/cards/layout-${name}`))).verdict, /^(partly-)?verified$/, name);
  }
  const video = await verify(read("tests/fixtures/cards/layout-2.mp4"));
  assert.deepEqual([video.verdict, video.gaps[0].code], ["partly-verified", "video-not-read"]);
  for (const name of ["مساعد ذكي", "น้องน้ำผึ้งผู้ช่วยฝ่ายบริการลูกค้าประจำท่าเรือ", "Жук Ελληνικά"]) {
    writeFileSync("script.yaml", REED.replace("Reed", name).replace("face.png", "generated"));
    native("mint", "script.yaml", "--rekey");
    native("card", "script.yaml", "-o", "script.png", "--width", "300", "--force");
    assert.equal((await verify(readFileSync("script.png"))).verdict, "verified", name);
  }
});

test("every tier has the native bytes, in each format and design", async () => {
  const all = ["wick", "moss", "tern", "quill", "ember", "nova"].flatMap((id) => [
    [id, { format: "png" }],
    [id, { format: "apng", width: 200, frames: 3, tilt: true }],
    [id, { format: "png", width: 300, design: "classic" }],
  ]);
  const more = ["jpg", "svg", "gif"].map((format) => ["nova", { format, width: 300, ...(format === "gif" && { frames: 3 }) }]);
  const tiers = new Set();
  for (const [id, options] of [...all, ...more]) {
    const [persona, face] = example(id);
    const flags = Object.entries(options).flatMap(([name, value]) => (value === true ? `--${name}` : [`--${name}`, value]));
    const file = `native.${options.format}`;
    native("card", join(repository, `examples/${id}.persona.yaml`), "-o", file, "--no-sign", "--force", ...flags);
    const card = await render(persona, { ...face, ...options });
    assert.ok(readFileSync(file).equals(card.bytes), `${id} ${JSON.stringify(options)}`);
    tiers.add((await tier(persona, face)).tier);
  }
  assert.equal(tiers.size, 6);
});

test("what it mints and renders, the command line verifies and takes as its own", async () => {
  const face = read("examples/faces/moss.png");
  const minted = await mint(REED, { face });
  const card = await render(minted.persona, { face, width: 300 });
  assert.equal((await verify(card.bytes, { strict: true })).did, minted.did);
  Object.entries({ "reed.png": card.bytes, "face.png": face, "reed.key": minted.key }).forEach((file) => writeFileSync(...file));
  native("verify", "reed.png", "--strict");
  writeFileSync("reed.persona.yaml", minted.persona.replace("Lock keeper", "Ferry captain"));
  assert.equal((await verify(readFileSync("reed.persona.yaml"), { face })).verdict, "broken");
  assert.equal(JSON.parse(native("mint", "reed.persona.yaml", "--key", "reed.key", "--json")).did, minted.did);

  assert.equal((await mint(minted.persona, { face, key: minted.key })).persona, minted.persona);
  await assert.rejects(mint(minted.persona, { face }), { code: "wrong-key" });
  assert.notEqual((await mint(minted.persona, { face, rekey: true })).did, minted.did);
  assert.match(await prompt(card.bytes), /say the level first/);
});

test("a forgery, a bad file and a bad call are each told apart", async () => {
  const svg = read("tests/fixtures/cards/layout-2.svg").toString();
  assert.equal((await verify(svg.replace("</svg>", "<text>bank</text></svg>"))).verdict, "forged");
  assert.equal((await verify(new Uint8Array([0, 1, 2]))).verdict, "invalid");
  assert.equal((await verify(`openagent:${json("conformance/vectors/identity.json")[0].did.slice(8)}`)).verdict, "qr-only");
  const { ok, errors } = await validate(REED.replace("role", "rule"));
  assert.deepEqual([ok, errors.some((error) => error.line === 4 && error.hint.includes("role"))], [false, true]);
  assert.equal((await validate(`a: ${"[".repeat(5000)}`)).ok, false);
  for (const options of [{ format: "webp" }, { format: "mp4" }, { width: 9 }, { colour: "red" }]) {
    await assert.rejects(render(REED, options), OpenAgentError, JSON.stringify(options));
  }
  await assert.rejects(verify(7), TypeError);
});

test("a registry confers only under its key, and a URL is read only with the caller's fetch", async () => {
  const site = (name) => read(`tests/fixtures/stored/site/${name}`);
  const registry = { name: "harbour", index: site("index.json"), signature: site("index.json.sig"), key: `${site("registry.pub")}` };
  const pilot = site("packs/pilot/persona.yaml");
  assert.equal((await tier(pilot, { registries: [registry] })).tier, "Mythical");
  await assert.rejects(tier(pilot, { registries: [{ ...registry, index: `${registry.index} ` }] }), /harbour/);

  const [url, face] = ["http://127.0.0.1/face.png", read("examples/faces/moss.png")];
  const { persona } = await mint(REED.replace("face.png", `"${url}"`), { face });
  const unread = await verify(persona, { strict: true });
  assert.deepEqual([unread.ok, unread.unfetched], [false, [url]]);
  const serving = (body) => ({ strict: true, fetch: async () => new Response(body) });
  assert.equal((await verify(persona, serving(face))).ok, true);
  assert.equal((await verify(persona, serving(read("examples/faces/tern.png")))).verdict, "broken");
  const endless = new ReadableStream({ pull: (out) => out.enqueue(new Uint8Array(1 << 20)) });
  assert.match((await verify(persona, serving(endless))).gaps[0].message, /over the limit/);
});

test("it passes the conformance suite", async () => {
  const { cases } = json("conformance/manifest.json");
  assert.ok(cases.length > 20);
  for (const { name, doc, expect, expect_errors = [], expect_warnings = [] } of cases) {
    const { ok, errors, warnings } = await validate(JSON.stringify(doc));
    assert.equal(ok, expect === "valid", name);
    for (const [parts, found] of [[expect_errors, errors], [expect_warnings, warnings]]) {
      parts.forEach((part) => assert.ok(found.some(({ path, message }) => `${path}: ${message}`.includes(part)), `${name}: ${part}`));
    }
  }
});

test("it passes the vectors", async () => {
  for (const { name, yaml, canonical, error, may_refuse, may_accept } of json("conformance/vectors/canonical.json")) {
    const text = await signedText(yaml).catch((cause) => (cause instanceof OpenAgentError ? null : Promise.reject(cause)));
    if (text === null) assert.ok(error || may_refuse, name);
    else if (!may_accept) assert.equal(text, canonical, name);
  }
  for (const vector of json("conformance/vectors/identity.json")) {
    const key = keyOf(vector.seed_hex);
    const minted = await mint(REED, { key: key.export({ format: "pem", type: "pkcs8" }) });
    assert.deepEqual([minted.did, minted.fingerprint, minted.tier], [vector.did, vector.fingerprint, vector.tier]);
    assert.equal(createPublicKey(minted.key).export({ format: "pem", type: "spki" }).trim(), vector.public_pem);
  }
  for (const vector of json("conformance/vectors/signatures.json")) {
    const found = await tier(vector.yaml);
    assert.equal(found.did !== null, vector.verifies, vector.name);
    ["did", "tier", "completeness", "badges"].forEach((key) => assert.deepEqual(found[key], vector[key] ?? null, vector.name));
    if (!vector.seed_hex) continue;
    assert.equal(sign(null, Buffer.from(await signedText(vector.yaml)), keyOf(vector.seed_hex)).toString("base64"), vector.signature);
  }
});

test("its handshakes and receipts hold, and the binary accepts them", async () => {
  const [pilot, mate] = [await mint(REED), await mint(REED)];
  const [presentation, nonce] = [await present(pilot.persona, { key: pilot.key }), await challenge()];
  const signature = await respond(nonce, { key: pilot.key, verifier: "desk" });
  const { persona } = await verifyHandshake(presentation, { nonce, signature, verifier: "desk" });
  assert.deepEqual([persona.name, persona.tier], ["Reed", pilot.tier]);
  await assert.rejects(verifyHandshake(presentation, { nonce, signature, verifier: "bank" }), OpenAgentError);
  await assert.rejects(verifyHandshake(presentation, { nonce, signature, verifier: "desk", requireOrg: "a.example" }), { code: "not-vouched-for" });
  await assert.rejects(present(pilot.persona, { key: mate.key }), { code: "signature-broken" });
  writeFileSync("hello.json", JSON.stringify(presentation));
  native("handshake", "verify", "--presentation=hello.json", `--nonce=${nonce}`, `--signature=${signature}`, "--verifier=desk");

  const work = { task: "chart the bay", result: "done" };
  const half = await signReceipt({ ...work, key: pilot.key, to: mate.did });
  await assert.rejects(verifyReceipt(half), OpenAgentError);
  await assert.rejects(cosignReceipt(half, { ...work, result: "sunk", key: mate.key }), { code: "other-work" });
  const whole = await cosignReceipt(half, { ...work, key: mate.key });
  assert.deepEqual((await verifyReceipt(whole, work)).signers, [pilot.did, mate.did]);
  writeFileSync("receipt.json", JSON.stringify(whole));
  native("receipt", "verify", "receipt.json", "--task", work.task);
});
