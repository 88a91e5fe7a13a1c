// Videos on the Check page. Arguments: the site, and each file with its verdict.

import assert from "node:assert/strict";
import { test } from "node:test";
import { phone, visit } from "./support.js";

const [site, cases] = [process.argv[2], JSON.parse(process.argv[3])];

async function verdictOn(page, input, file) {
  // The verdict before stays on the page until the file has been read.
  const before = await page.getAttribute("#result", "data-verdict");
  await page.setInputFiles(input, file);
  const result = page.locator(`#result[data-verdict]:not([data-verdict="${before}"])`);
  return result.getAttribute("data-verdict", { timeout: 180_000 });
}

for (const [file, expected] of [...cases, ["long.mp4", "verified"]]) {
  test(`${file} is ${expected}`, () =>
    visit(`${site}/index.html`, { ...phone(360), cached: true }, async (page) => {
      const first = await verdictOn(page, "#file", file);
      assert.equal(first === "qr-only" ? await verdictOn(page, "#persona", "reed.yaml") : first, expected);
    }));
}

test("a browser with no decoder says so, and shows nothing green", () =>
  visit("about:blank", { peer: site }, async (page) => {
    await page.context().route("**/video.js", async (route) => route.fulfill({ contentType: "text/javascript", body: `delete globalThis.VideoDecoder;${await (await route.fetch()).text()}` }));
    await page.goto(`${site}/index.html`);
    assert.equal(await verdictOn(page, "#file", "painted.mp4"), "partly-verified");
    assert.equal(await page.textContent("#result.doubt #verdict"), "Video not checked");
  }));
