// The Make page. Arguments: the site, and another origin that serves `site/`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { HANDS, choose } from "./hands.js";
import { assertFitsWidth, assertOnScreen, declineLeaving, download, phone, visit, warnsOfLeaving } from "./support.js";

const [site, harbour] = process.argv.slice(2);
const MAKE = `${site}/make.html`;

const standing = (page, words) => page.locator("#standing b", { hasText: words }).waitFor();
const GRADED = /Common|Rare|Epic|Legendary/;

for (const { name, options, press } of HANDS) {
  const { width } = options.viewport;
  test(`a card is made by ${name} at ${width} px`, () =>
    visit(MAKE, options, async (page) => {
      const keep = (control) => download(page, { click: () => press(control) });
      await standing(page, "Unsigned");
      const id = width > 400 ? `wide-${name}` : name;
      await page.fill("[name=name]", id);
      await choose(press, page.locator("#choose"), "photo.png");
      await page.locator("#portrait").waitFor();
      await press(page.locator("#mint"));
      await standing(page, GRADED);
      await assertFitsWidth(page);

      await keep(page.locator("#download"));
      assert.ok(await warnsOfLeaving(page), "the key is not saved");
      assert.equal(await keep(page.locator("#backup")), `downloads/${id}.private-backup.zip`);
      assert.ok(!(await warnsOfLeaving(page)));
      await page.locator("#saved", { hasText: /^Saved$/ }).waitFor();

      await page.reload();
      await standing(page, GRADED);
      assert.equal(await page.locator("#saved").textContent(), "Saved", "the browser remembers the backup");
      await keep(page.locator("#save"));
      await page.locator("#toast", { hasText: `${id}.private-backup.zip, which holds its private key` }).waitFor();
    }));
}

test("leaving with an unsaved key asks first, and minting again keeps the key", () =>
  visit(MAKE, {}, async (page) => {
    await standing(page, "Unsigned");
    await page.click("#mint");
    await standing(page, GRADED);
    const identity = (await page.innerText("#standing b")).split(" ")[0];
    await page.click("#undo");
    await standing(page, "Unsigned");
    await page.click("#mint");
    await standing(page, identity);
    await declineLeaving(page);
    await standing(page, identity);
  }));

const fingerprint = async (page) => (await page.innerText("#standing b")).match(/·(\w+)/)[1];

async function mintAs(page, name) {
  await standing(page, "Unsigned");
  await page.fill("[name=name]", name);
  await page.waitForFunction((name) => document.querySelector("#yaml").value.includes(name), name);
  await page.click("#mint");
  await standing(page, GRADED);
  return fingerprint(page);
}

test("a second agent that is typed over a minted one gets its own key, after a question", () =>
  visit(MAKE, {}, async (page) => {
    const first = await mintAs(page, "Anchor");
    const rename = async (name, answer) => {
      await page.fill("[name=name]", name);
      await standing(page, "Signature broken");
      await page.click("#mint");
      await page.locator("#renamed[open]").waitFor();
      await page.click(`text=${answer}`);
    };
    await rename("Anchors", "It is the same agent");
    await standing(page, GRADED);
    assert.equal(await fingerprint(page), first);

    await rename("Buoy", "It is a new agent");
    await standing(page, GRADED);
    assert.notEqual(await fingerprint(page), first);
    await page.selectOption("#agents", { label: "Anchors" });
    await standing(page, first);
    await standing(page, GRADED);
  }));

test("a key is never offered under the name of a persona that was pasted in", () =>
  visit(MAKE, {}, async (page) => {
    await mintAs(page, "Anchor");
    await page.fill("#yaml", readFileSync("pilot.yaml", "utf8"));
    await standing(page, "pilot·");
    assert.equal(await download(page, page.locator("#save")), "downloads/pilot.persona.yaml");
    const backup = unzipSync(readFileSync(await download(page, page.locator("#backup"))));
    assert.deepEqual(Object.keys(backup), ["anchor.persona.yaml", "anchor.key", "README.txt"]);
    assert.match(Buffer.from(backup["anchor.persona.yaml"]).toString(), /name: Anchor/);
  }));

test("a persona that has a key is signed again only with that key, or as a new identity", () =>
  visit(MAKE, { peer: harbour, ignoreHTTPSErrors: true }, async (page) => {
    const click = (control) => control.click();
    await standing(page, "Unsigned");
    await page.fill("#yaml", readFileSync("pilot.yaml", "utf8").replace("Lock keeper", "Ferry captain"));
    await standing(page, "Signature broken");
    await page.click("#mint");
    await choose(click, page.locator("#choose-key"), "seed-20.key");
    await page.locator("#wrong-key").waitFor();
    await choose(click, page.locator("#choose-key"), "pilot.key");
    await standing(page, "Rare");

    const own = await page.innerText("#standing b");
    await page.fill("#yaml", Buffer.from(unzipSync(readFileSync("downloads/mouse.private-backup.zip"))["mouse.persona.yaml"]).toString().replace(/ref: .*/, "ref: generated"));
    await standing(page, "Signature broken");
    await page.click("#mint");
    await page.click("text=Give it a new identity");
    await standing(page, GRADED);
    assert.notEqual((await page.innerText("#standing b")).match(/·(\w+)/)[1], own.match(/·(\w+)/)[1]);
  }));

test("a face URL is drawn and pinned", () =>
  visit(MAKE, { peer: harbour, ignoreHTTPSErrors: true }, async (page) => {
    await standing(page, "Unsigned");
    await page.fill('[name="face.ref"]', `${harbour}/face.png`);
    await page.locator("#portrait").waitFor();
    await page.click("#mint");
    await standing(page, GRADED);
    assert.match(await page.inputValue("#yaml"), /face_sha256/);
  }));

test("a robot that was picked and shuffled before Mint is the robot after it", () =>
  visit(MAKE, {}, async (page) => {
    const yamlHas = (words) => page.waitForFunction((it) => new RegExp(it).test(document.querySelector("#yaml").value), words);
    await page.getByLabel("Headgear").selectOption("helmet");
    await yamlHas("headgear: helmet\\s+seed: ");
    await page.click("#shuffle");
    await yamlHas("seed: \\d+");
    const [seed] = /seed: \d+/.exec(await page.inputValue("#yaml"));
    await page.click("#mint");
    await standing(page, GRADED);
    assert.ok((await page.inputValue("#yaml")).includes(seed));
    assert.equal(await page.getByLabel("Headgear").inputValue(), "helmet");
  }));

async function reopened(page) {
  const other = await page.context().newPage();
  await other.goto(MAKE);
  return other;
}

test("the draft, its picture and its key survive a restart, until they are forgotten", () =>
  visit(MAKE, phone(360), async (first) => {
    await standing(first, "Unsigned");
    await first.fill("[name=name]", "Anchor");
    // Mint is pressed at once, while the picture is still being read.
    await first.setInputFiles("#upload", "photo.png");
    await first.tap("#mint");
    await standing(first, GRADED);
    await assertOnScreen(first, "#backup");
    const key = await fingerprint(first);
    assert.match(await first.inputValue("#yaml"), /face_sha256/);
    await first.fill("[name=role]", "Ferry captain");
    await standing(first, "Signature broken");

    const page = await reopened(first);
    await standing(page, "Signature broken");
    await page.locator("#portrait").waitFor();
    await page.tap("#download");
    await download(page, page.getByText("Mint, and download"));
    await standing(page, GRADED);
    assert.equal(await fingerprint(page), key);

    await page.tap("#new-agent");
    await standing(page, "Unsigned");
    await page.selectOption("#agents", { label: "Anchor" });
    await standing(page, key);
    await page.tap("#forget");
    await page.getByRole("button", { name: "Forget it" }).tap();
    await standing(page, "Unsigned");
    await standing(await reopened(page), "Unsigned");
  }));

test("its backup, the files in it, or its card, open an agent unchanged", async () => {
  let [backup, card, signed] = ["", "", ""];
  await visit(MAKE, {}, async (page) => {
    await standing(page, "Unsigned");
    await page.setInputFiles("#upload", "photo.png");
    await page.click("#portrait");
    await mintAs(page, "Framed");
    signed = await page.inputValue("#yaml");
    assert.match(signed, /focus/);
    backup = await download(page, page.locator("#save"));
    card = await download(page, page.locator("#download"));
  });
  const files = Object.entries(unzipSync(readFileSync(backup))).map(([name, bytes]) => ({ name, mimeType: "", buffer: Buffer.from(bytes) }));
  const openings = [
    (page) => page.setInputFiles("#open-files", backup),
    (page) => page.setInputFiles("#open-files", files),
    (page) => page.setInputFiles("#open-files", card),
    async (page) => {
      await page.fill("#yaml", signed);
      await standing(page, "framed·");
      await page.setInputFiles("#upload", files[0]);
    },
  ];
  for (const open of openings) {
    await visit(MAKE, {}, async (page) => {
      await standing(page, "Unsigned");
      await open(page);
      await page.locator("#portrait").waitFor();
      await standing(page, GRADED);
      assert.equal((await page.inputValue("#yaml")).replace(/ *#.*|\n/g, ""), signed.replace(/ *#.*|\n/g, ""));
      assert.equal(await page.locator("#agents option").first().textContent(), openings.indexOf(open) < 2 ? "Framed" : "Not minted yet");
    });
  }
});

test("a first load that fails can be tried again", () =>
  visit("about:blank", { peer: site, expected: /ERR_FAILED/ }, async (page) => {
    await page.context().route("**/*.wasm", (route) => route.abort());
    await page.goto(MAKE, { waitUntil: "commit" });
    await page.getByText("Check your connection").waitFor();
    await page.context().unroute("**/*.wasm");
    await page.getByText("Try again").click();
    await standing(page, "Unsigned");
  }));

test("a Japanese name and an emoji load their own fonts and no others, and Check verifies the card", () =>
  visit(MAKE, phone(360), async (page) => {
    const fonts = [];
    page.context().on("request", (request) => fonts.push(.../(?<=fonts\/).*/.exec(request.url()) ?? []));
    await standing(page, "Unsigned");
    await page.fill("[name=id]", "hoshino");
    await mintAs(page, "星野ひかり 🚀");
    assert.deepEqual(fonts.sort(), ["CardEmoji.ttf", "CardSansJP-Bold.otf"]);
    assert.equal(await page.textContent("#problems"), "");
    const card = await download(page, page.locator("#download"));
    await download(page, page.locator("#backup"));
    await page.goto(`${site}/index.html`);
    await page.setInputFiles("#file", card);
    await page.locator("#result.good").waitFor();
  }));

test("a picture or a letter that cannot be drawn gets advice that works on a phone", () =>
  visit(MAKE, phone(360), async (page) => {
    await standing(page, "Unsigned");
    await page.setInputFiles("#upload", "face.heic");
    await page.locator("#toast", { hasText: "take a screenshot" }).waitFor();
    await page.fill("[name=role]", "ሰላም");
    await page.locator("#problems", { hasText: "other characters" }).waitFor();
  }));

test("a scroll that starts on the photograph leaves the crop alone", () =>
  visit(MAKE, phone(360), async (page) => {
    await standing(page, "Unsigned");
    await page.setInputFiles("#upload", "photo.png");
    await page.locator("#portrait").scrollIntoViewIfNeeded();
    const [{ x, y }, before] = [await page.locator("#portrait").boundingBox(), await page.evaluate(() => scrollY)];
    const finger = await page.context().newCDPSession(page);
    for (const [type, up] of [["touchStart", 0], ["touchMove", 30], ["touchMove", 90], ["touchEnd", 90]]) {
      await finger.send("Input.dispatchTouchEvent", { type, touchPoints: type === "touchEnd" ? [] : [{ x: x + 40, y: y + 60 - up }] });
    }
    await page.waitForFunction((before) => scrollY > before, before);
    assert.ok(await page.locator("#crosshair").isHidden());
  }));
