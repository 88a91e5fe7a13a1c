// The editor loses no work when its server or its file goes. See preview.js for the arguments.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { PERSONA, PICTURE, button, dropPicture, editing, field, row } from "./preview.js";
import { assertOnScreen, declineLeaving, warnsOfLeaving } from "./support.js";

/** The browser logs each request that fails. */
const SERVER_GOES = { expected: /Failed to load resource/ };

/** The files that "Download my draft" gives, by name. */
async function rescued(page, count) {
  const files = [];
  const all = new Promise((done) => page.on("download", (file) => files.push(file) === count && done()));
  await button(page, "Download my draft").click();
  await all;
  const entry = async (file) => [file.suggestedFilename(), readFileSync(await file.path())];
  return Object.fromEntries(await Promise.all(files.map(entry)));
}

async function dropAndWait(page) {
  await dropPicture(page);
  await page.getByAltText("The whole face").waitFor();
  return (await field(page, "face.ref").inputValue()).replace("./", "");
}

test("after a restart, the old tab keeps its edits, unsaved, and rescues them with the picture", () =>
  editing(PERSONA, SERVER_GOES, async (page, { restart, read }) => {
    const picture = await dropAndWait(page);
    await restart();
    await field(page, "role").fill("Pilot");
    await row(page, "rule 1").fill("sound the horn");
    await page.getByText("server does not answer").waitFor();
    assert.equal(await page.locator("#saved").textContent(), "Unsaved");
    assert.equal(await field(page, "role").inputValue(), "Pilot");
    assert.ok((await warnsOfLeaving(page)) && (await button(page, "Save").isDisabled()));
    const files = await rescued(page, 2);
    for (const part of [picture, "Pilot", "sound the horn"]) assert.ok(files["draft-reed.persona.yaml"].includes(part), part);
    assert.deepEqual(files[picture], PICTURE);
    assert.equal(read(), PERSONA);
  }));

test("with only the form edited, or a picture dropped, after a stop, the page is not called saved", async () => {
  for (const [change, count] of [[(page) => field(page, "role").fill("Pilot"), 1], [dropPicture, 2]]) {
    await editing(PERSONA, SERVER_GOES, async (page, { stop }) => {
      assert.ok(!(await warnsOfLeaving(page)));
      await stop();
      await change(page);
      await page.getByText("Unsaved", { exact: true }).waitFor();
      assert.ok(await warnsOfLeaving(page));
      await rescued(page, count);
    });
  }
});

test("edits made while the server cannot be reached are applied when it can", () =>
  editing(PERSONA, SERVER_GOES, async (page) => {
    await page.route("**/api/*", (route) => route.abort());
    await field(page, "name").fill("Heron");
    await dropPicture(page);
    await page.getByText("The picture is kept").waitFor();
    await page.unroute("**/api/*");
    await page.getByAltText("The whole face").waitFor();
    assert.match(await page.getByLabel("YAML").inputValue(), /name: Heron[^]*ref: .\/face-/);
  }));

test("the rescue from a conflict holds the picture", () =>
  editing(PERSONA, {}, async (page, { path }) => {
    const picture = await dropAndWait(page);
    writeFileSync(path, PERSONA.replace("Lock keeper", "Pilot"));
    await page.getByText("The file changed on disk").waitFor();
    assert.deepEqual((await rescued(page, 2))[picture], PICTURE);
  }));

test("once the file is deleted, a reload asks first, and saving brings it back", () =>
  editing(PERSONA, {}, async (page, { path, read }) => {
    await field(page, "name").click();
    rmSync(path);
    await page.getByText("has been deleted or moved").waitFor();
    await declineLeaving(page);
    await button(page, "Save").click();
    await page.getByText("Saved", { exact: true }).waitFor();
    assert.equal(read(), PERSONA);
    assert.ok(!(await warnsOfLeaving(page)));
  }));

test("a reload after a restart shows a notice and the draft", () =>
  editing(PERSONA, SERVER_GOES, async (page, { restart }) => {
    await page.getByLabel("YAML").fill(PERSONA.replace("Lock keeper", "Pilot"));
    await restart();
    page.on("dialog", (dialog) => dialog.accept());
    await page.reload();
    await page.getByText("has stopped").waitFor();
    assert.match(await page.getByLabel("The draft").inputValue(), /role: Pilot/);
  }));

test("a server that hangs gets a notice, which does not cover Save", () =>
  editing(PERSONA, { ...SERVER_GOES, viewport: { width: 900, height: 700 } }, async (page) => {
    await page.route("**/api/file", () => {});
    await page.getByText("server does not answer").waitFor();
    await page.evaluate(() => scrollTo(0, 600));
    await assertOnScreen(page, "#save");
    await assertOnScreen(page, "#offline");
  }));

test("Undo leads back to the first of many pictures, and a deleted picture gets a notice", () =>
  editing(PERSONA, {}, async (page, { folder }) => {
    const refs = [];
    for (let count = 0; count < 10; count++) {
      await page.setInputFiles("#upload", { name: "a.png", mimeType: "image/png", buffer: Buffer.concat([PICTURE, Buffer.alloc(count)]) });
      await page.waitForFunction((refs) => ![...refs, "generated"].includes(document.querySelector('[name="face.ref"]').value), refs);
      refs.push(await field(page, "face.ref").inputValue());
    }
    for (let count = 0; count < 9; count++) await button(page, "Undo").click();
    await button(page, "Mint").click();
    await page.getByText("Minted").waitFor();
    const first = `${folder}/${refs[0]}`;
    assert.deepEqual(readFileSync(first), PICTURE);
    rmSync(first);
    await page.getByText("Picture missing").waitFor();
    await button(page, "Save").click();
    await page.getByText("Saved", { exact: true }).waitFor();
    assert.deepEqual(readFileSync(first), PICTURE);
  }));

test("after a conflict, Load and Undo, Save asks before it overwrites the other change", () =>
  editing(PERSONA, {}, async (page, { path, read }) => {
    await field(page, "name").fill("Heron");
    await page.getByText("Unsaved", { exact: true }).waitFor();
    writeFileSync(path, PERSONA.replace("Lock keeper", "Pilot"));
    await page.click("#take-disk");
    await button(page, "Undo").click();
    await button(page, "Save").click();
    await button(page, "Cancel").click();
    assert.match(read(), /Pilot/);
    await button(page, "Save").click();
    await button(page, "Overwrite it").click();
    await page.getByText("Saved", { exact: true }).waitFor();
    assert.match(read(), /Heron/);
  }));
