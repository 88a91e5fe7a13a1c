// Run by tests/it/web/browser.rs, in a folder whose `site` is the gallery of tests/it/web/fleet.rs.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { PHONE, assertFitsWidth, download, visit } from "./support.js";

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
const host = createServer(async ({ url }, response) => {
  const body = await readFile(`.${new URL(url, "http://host").pathname}`).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(url)] ?? "application/octet-stream" });
  response.end(body);
}).listen(0, "127.0.0.1");
await once(host, "listening");
after(() => host.close());

const served = (path) => `http://127.0.0.1:${host.address().port}/site/${path}`;
const onDisk = (path) => new URL(path, pathToFileURL("site/")).href;
const names = (page) => page.locator(".tile:not([hidden]) b").allTextContents();
const imitation = () => getComputedStyle(document.querySelector(".card-front"), "::before").content;
const isTilted = () => !new DOMMatrix(getComputedStyle(document.querySelector(".card-body")).transform).isIdentity;

test("search and filters narrow the grid, from disk", () =>
  visit(onDisk("index.html"), {}, async (page) => {
    await page.getByAltText("The card of Reed").evaluate((image) => image.decode());
    assert.equal(await page.locator(".tile img[loading=lazy]").count(), 6);
    await page.keyboard.press("/");
    await page.keyboard.type("TIDES keeper");
    assert.deepEqual(await names(page), ["Reed"]);
    await page.getByRole("searchbox").fill("nobody");
    await page.getByRole("button", { name: "Clear the filters" }).click();
    await page.getByText("6 of 6").waitFor();

    await page.getByLabel("Organisation").selectOption({ label: "Canal" });
    assert.deepEqual(await names(page), ["Reed", "Héron"]);
    await page.getByRole("checkbox", { name: "Epic" }).check();
    await page.reload();
    assert.deepEqual(await names(page), ["Héron"]);
    await page.goto(onDisk("index.html#tier=broken&tier=rare"));
    await page.getByText("2 of 6").waitFor();
    assert.deepEqual(await names(page), ["Otter", "Pike"]);
  }));

test("the card tilts under the pointer, flips and downloads", () =>
  visit(served("agents/reed/index.html"), { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    const card = page.locator("#card");
    await card.hover({ position: { x: 40, y: 40 } });
    await page.waitForFunction(isTilted);

    await card.click();
    await page.getByRole("button", { name: "Flip the card", pressed: true }).waitFor();
    await page.getByText("say the level first").hover();
    const back = await page.locator(".card-back").innerText();
    for (const part of ["tides", "signed", "Read, Grep", "did:key:"]) assert.ok(back.includes(part), part);

    await download(page, page.getByRole("link", { name: "Download the card" }));
    await download(page, page.getByRole("link", { name: "Signed persona" }));
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByText("Copied").waitFor();
    assert.ok((await page.evaluate(() => navigator.clipboard.readText())).includes(served("agents/reed/card.png")));
  }));

test("the page lights a tilted card, also from disk", () =>
  visit(onDisk("agents/reed/index.html"), {}, async (page) => {
    assert.equal(await page.evaluate(imitation), "none");
    await page.locator("#card").hover({ position: { x: 40, y: 40 } });
    assert.notEqual(await page.evaluate(imitation), "none");
  }));

test("the keyboard reaches an agent, and tilts and flips its card", () =>
  visit(onDisk("index.html#q=vole"), {}, async (page) => {
    await page.getByRole("checkbox").last().focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.waitForURL(/vole\/index/);
    await page.getByRole("link", { name: "Map" }).focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowLeft");
    await page.waitForFunction(isTilted);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Tab");
    assert.match(await page.locator(":focus").innerText(), /fork of\s+reed/);
  }));

test("with reduced motion the card stays flat, and flips at once", () =>
  visit(onDisk("agents/reed/index.html"), { reducedMotion: "reduce" }, async (page) => {
    await page.locator("#card").click({ position: { x: 40, y: 40 } });
    assert.equal(await page.locator(".flipped:not(.lit, .materials)").count(), 1);
    assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
  }));

test("without JavaScript, both sides of a card can be read", () =>
  visit(onDisk("index.html"), { javaScriptEnabled: false }, async (page) => {
    assert.equal(await page.getByRole("searchbox").count(), 0);
    await page.getByRole("link", { name: "Reed" }).click();
    await page.waitForURL(/reed\/index/);
    const [front, back] = await Promise.all([".card-front", ".card-back"].map((side) => page.locator(side).boundingBox()));
    assert.ok(back.y >= front.y + front.height && back.height > 200);
  }));

test("markup and javascript: links are inert, even with no content policy", () =>
  visit(served("index.html"), { bypassCSP: true, ...PHONE }, async (page) => {
    for (const path of ["index.html", "map.html", "agents/eel/index.html"]) {
      await page.goto(served(path));
      assert.ok((await page.locator("main").textContent()).includes("<script>window.ran=1</script>"));
      assert.deepEqual(await page.$$eval("a[href]", (links) => [...new Set(links.map((a) => a.protocol.slice(0, 4)))]), ["http"]);
      assert.equal(await page.evaluate(() => window.ran), undefined);
      assert.equal(await page.locator("img:not([alt])").count(), 0);
      await assertFitsWidth(page);
    }
  }));

test("the map picks out an agent's ties", () =>
  visit(onDisk("map.html"), {}, async (page) => {
    await page.getByRole("link", { name: "Vole" }).focus();
    assert.deepEqual(await page.locator(".node.near b").allTextContents(), ["Reed", "Vole"]);
  }));

test("a scanned key leads from the front page to its agent, and no page vouches for another key", () =>
  visit(served("agents/reed/index.html"), PHONE, async (page) => {
    const key = (await page.getAttribute("#verdict", "data-did")).slice("did:key:".length);
    const other = `${key.slice(0, -4)}AAAA`;
    const isShown = async () => Promise.all(["#verdict", "#same-key", "#other-key"].map((id) => page.isVisible(id)));
    await page.goto(served(`index.html#${key}`));
    await page.waitForURL(served(`agents/reed/index.html#${key}`));
    assert.deepEqual(await isShown(), [true, true, false]);
    await page.goto(served(`agents/reed/index.html#${other}`));
    await page.locator("#other-key").waitFor();
    assert.deepEqual(await isShown(), [false, false, true]);
    await page.goto(served(`index.html#${other}`));
    assert.match(await page.innerText("#other-key"), /not one of these agents/);
  }));
