// The main paths of Check and Make, in Firefox and WebKit. Argument: the site.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { inBrowser } from "./webdriver.js";

const site = process.argv[2];

/** Keeps what the page would download, since each browser has its own way to save files. */
function catchDownloads() {
  const make = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    const reader = new FileReader();
    reader.onload = () => (document.body.appendChild(Object.assign(document.createElement("i"), { id: "caught", hidden: true })).textContent = reader.result);
    reader.readAsDataURL(blob);
    return make(blob);
  };
}

function type(name, value) {
  Object.assign(document.querySelector(`[name=${name}]`), { value }).dispatchEvent(new Event("input", { bubbles: true }));
}

for (const browser of ["firefox", "webkit"]) {
  test(`${browser} makes a card, keeps its key, and checks cards and videos`, () =>
    inBrowser(browser, async (page) => {
      await page.open(`${site}/make.html`);
      await page.shows("#standing b", /Unsigned/);
      await page.run(type, "role", "航海士 🚀");
      await page.give("#upload", "photo.png");
      await page.click("#mint");
      const [key] = await page.shows("#standing b", /·\w+ · (Common|Rare|Epic|Legendary)/);
      await page.shows("#saved", /^(?!Minting)/);
      await page.run(catchDownloads);
      await page.click("#download");
      writeFileSync(`${browser}.card.png`, (await page.shows("#caught", /,(.+)/))[1], "base64");
      await page.open(`${site}/make.html`);
      await page.shows("#standing b", new RegExp(key));

      await page.open(`${site}/index.html`);
      const cases = { "reed.png": "Genuine", [`${browser}.card.png`]: "Genuine", "genuine.mp4": "Genuine", "painted.mp4": "Forged", "repost.mov": "No proof" };
      for (const [file, verdict] of Object.entries(cases)) {
        await page.give("#file", file);
        await page.shows("#source", new RegExp(file));
        assert.equal((await page.shows("#verdict", /.+/))[0], verdict, file);
      }
      await page.give("#persona", "reed.yaml");
      await page.shows("#verdict", /Matches/);
    }));
}
