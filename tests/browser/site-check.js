// The Check page. Arguments: the site, another origin that serves `site/`, and the key of the registry there.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { HANDS, choose } from "./hands.js";
import { assertFitsWidth, assertOnScreen, phone, visit } from "./support.js";

const [site, harbour, registryKey] = process.argv.slice(2);
const CHECK = `${site}/index.html`;
const withHarbour = { peer: harbour, ignoreHTTPSErrors: true };

const verdict = (page, name) => page.locator(`#result[data-verdict="${name}"]`).waitFor();
const drawn = (page, id) => page.waitForFunction((id) => document.querySelector(`#${id} img`)?.naturalWidth > 0, id);
const text = (page, selector) => page.locator(selector).textContent();

async function give(page, file, expected) {
  await page.setInputFiles("#file", file);
  await page.locator("#source", { hasText: file }).waitFor();
  await verdict(page, expected);
}

function record(page) {
  const urls = [];
  page.context().on("request", (request) => urls.push(request.url()));
  return urls;
}

for (const { name, options, press } of HANDS) {
  test(`a card and its organisation are checked by ${name} at ${options.viewport.width} px`, () =>
    visit(CHECK, { ...options, ...withHarbour }, async (page) => {
      const urls = record(page);
      await choose(press, page.locator("#choose"), "org.png");
      await verdict(page, "unconfirmed");
      await assertOnScreen(page, "#verdict");
      await drawn(page, "genuine");
      assert.ok(!urls.some((url) => url.startsWith(harbour)), "it contacted the organisation unasked");
      await press(page.locator("#contact"));
      await verdict(page, "verified");
      assert.match(await text(page, "#facts"), /localhost:\d+ vouches for it/);
      await Promise.all([drawn(page, "given"), drawn(page, "genuine")]);
      await assertFitsWidth(page);
    }));
}

test("a Latin card needs at most 2.5 MB, and another script loads the rest", () =>
  visit("about:blank", { peer: site }, async (page) => {
    const urls = record(page);
    await page.goto(CHECK);
    await give(page, "reed.png", "verified");
    await drawn(page, "genuine");
    const modules = () => urls.filter((url) => url.endsWith(".wasm"));
    assert.deepEqual(modules(), [`${site}/check_bg.wasm`]);
    const size = gzipSync(await (await fetch(modules()[0])).arrayBuffer()).length;
    assert.ok(size <= 2_500_000, `the module is ${size} bytes`);
    await give(page, "arabic.png", "verified");
    assert.equal(modules()[1], `${site}/full_bg.wasm`);
  }));

test("the page itself runs no module, so drawing cannot freeze it", () =>
  visit("about:blank", { peer: site }, async (page) => {
    await page.addInitScript(() => delete globalThis.WebAssembly);
    await page.goto(CHECK);
    await give(page, "reed.png", "verified");
    await drawn(page, "genuine");
  }));

test("a forgery, a stripped card and a stray file are told apart", () =>
  visit(CHECK, {}, async (page) => {
    await give(page, "forged.svg", "forged");
    await drawn(page, "genuine");
    await give(page, "stripped.png", "qr-only");
    assert.equal(await text(page, "#verdict"), "No proof");
    await give(page, "ca.pem", "invalid");
    assert.ok(await page.locator("#genuine").isHidden());
  }));

test("a repost is compared once the reader lets its address be read, and a change is shown", () =>
  visit(CHECK, { ...withHarbour, ...phone(360) }, async (page) => {
    const urls = record(page);
    assert.equal(await page.getAttribute("#camera", "capture"), "environment");
    await page.setInputFiles("#camera", "repost.jpg");
    await verdict(page, "qr-only");
    assert.ok(!urls.some((url) => url.startsWith(harbour)), "it contacted the address unasked");
    await page.click("#contact");
    await verdict(page, "matches");
    assert.match(await text(page, "#facts"), /team\/proofs\/z6Mk/);
    await give(page, "greedy.jpg", "qr-only");
    await page.setInputFiles("#persona", "wren.yaml");
    await verdict(page, "differs");
    assert.match(await text(page, "#answers"), /The quote is .?Two feet to go/);
    await drawn(page, "both");
    await assertFitsWidth(page);
    assert.ok(!urls.some((url) => url.endsWith("full_bg.wasm")));
  }));

test("a card may be dropped, and a persona pasted", () =>
  visit(CHECK, {}, async (page) => {
    const dataTransfer = await page.evaluateHandle((svg) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([svg], "reed.svg"));
      return transfer;
    }, readFileSync("reed.svg", "utf8"));
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await verdict(page, "verified");
    await page.evaluate((persona) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", persona);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, readFileSync("plain.yaml", "utf8").replace("Lock keeper", "<img src=x onerror=alert(1)>"));
    await verdict(page, "broken");
    assert.doesNotMatch(await text(page, "#facts"), /Rare/);
  }));

test("a face URL is read when the reader asks", () =>
  visit(CHECK, withHarbour, async (page) => {
    await give(page, "classic.png", "partly-verified");
    assert.match(await text(page, "#gaps"), /portrait/);
    await page.locator("#genuine figcaption", { hasText: "A robot stands in" }).waitFor();
    assert.equal(await text(page, "#contact-urls"), `${harbour}/face.png`);
    await page.click("#contact");
    await verdict(page, "verified");
  }));

test("a registry confers once the reader adds it, and a link only suggests one", () =>
  visit(`${CHECK}#${new URLSearchParams({ registry: `${harbour}/index.json`, key: registryKey })}`, withHarbour, async (page) => {
    await give(page, "mythical.png", "unconfirmed");
    await page.fill("[name=name]", "harbour");
    await page.click("text=Trust this registry");
    await verdict(page, "verified");
    assert.match(await text(page, "#facts"), /Mythical/);
    await page.reload();
    await give(page, "reed.png", "revoked");
    await give(page, "mythical.png", "verified");
    await page.click("#registries summary");
    await page.getByLabel("Remove harbour").click();
    await verdict(page, "unconfirmed");
  }));

test("a card on another site is fetched only after a click", () =>
  visit(`${CHECK}#${new URLSearchParams({ card: `${harbour}/reed.png` })}`, withHarbour, async (page) => {
    await page.click("#fetch-linked");
    await verdict(page, "verified");
  }));

test("a registry that cannot be read leaves a card unconfirmed", () =>
  visit(CHECK, { expected: /404/ }, async (page) => {
    const gone = JSON.stringify([{ name: "gone", url: `${site}/gone.json`, key: registryKey }]);
    await page.evaluate((gone) => localStorage.setItem("openagent:registries:1", gone), gone);
    await page.reload();
    await give(page, "reed.png", "unconfirmed");
    assert.match(await text(page, "#result"), /could not say if the key is revoked/);
  }));

/** Serves the registry in `host.folder`, or nothing, and tells browsers to keep it for an hour. */
async function registryHost(context) {
  const host = { folder: "before" };
  const server = createServer((request, response) => {
    response.writeHead(host.folder ? 200 : 404, { "access-control-allow-origin": "*", "cache-control": "max-age=3600" });
    response.end(host.folder ? readFileSync(`${host.folder}/index.json${request.url.endsWith(".sig") ? ".sig" : ""}`) : "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  context.after(() => server.close().closeAllConnections());
  return Object.assign(host, { origin: `http://127.0.0.1:${server.address().port}` });
}

async function trust(page, name, url) {
  await page.$eval("#registries", (panel) => (panel.open = true));
  for (const [field, value] of Object.entries({ name, url, key: registryKey })) await page.fill(`[name=${field}]`, value);
  await page.click("text=Trust this registry");
  await page.getByLabel(`Remove ${name}`).waitFor();
}

test("a revocation is seen at once, and stays when the registry is down or rolled back", async (context) => {
  const host = await registryHost(context);
  await visit(CHECK, { peer: host.origin, cached: true, expected: /404/ }, async (page) => {
    await trust(page, "harbour", `${host.origin}/index.json`);
    await give(page, "reed.png", "verified");
    host.folder = "after";
    await give(page, "reed.svg", "revoked");
    for (host.folder of ["after", null, "before"]) {
      await page.reload();
      await give(page, "reed.png", "revoked");
    }
    // The rolled-back index cannot vouch for another key either.
    await give(page, "plain.yaml", "unconfirmed");
  });
});

test("registries that are added in two tabs are both kept", async (context) => {
  const host = await registryHost(context);
  await visit(CHECK, { peer: host.origin }, async (page) => {
    const other = await page.context().newPage();
    await other.goto(CHECK);
    await trust(page, "first", `${host.origin}/first/index.json`);
    await trust(other, "second", `${host.origin}/second/index.json`);
    await page.reload();
    assert.equal(await page.textContent("#registry-count"), "(2)");
  });
});

test("a gallery's link checks its card", () =>
  visit(`${harbour}/cast/agents/wren/index.html`, { ignoreHTTPSErrors: true }, async (page) => {
    await page.click('a[href*="verify/index.html"]');
    await verdict(page, "verified");
  }));

test("a phone's first screen says who signed, who vouches for them, and what to do", () =>
  visit(CHECK, phone(360), async (page) => {
    await give(page, "reed.png", "verified");
    assert.match(await text(page, "#answers"), /Signed byReed, with the key \w{6}Vouched for byNobody.*What to do/);
    await assertOnScreen(page, "#verdict");
    await assertOnScreen(page, "#answers");
    assert.ok(await page.locator("#facts").isHidden());
    await drawn(page, "genuine");
    await page.tap("#genuine button");
    await assertOnScreen(page, "#enlarged img");
    await page.tap("#enlarged button");
    await page.tap("#reasons summary");
    assert.ok(await page.locator("#facts").isVisible());
    await give(page, "forged.svg", "forged");
    assert.doesNotMatch(await page.innerText(".verdict"), /genuine|Signed by|Vouched/);
    await drawn(page, "genuine");
  }));

test("the wrong picture accuses nobody, and another can be tried", () =>
  visit(CHECK, {}, async (page) => {
    await give(page, "reed.yaml", "verified");
    await page.locator("#result.doubt").waitFor();
    await page.setInputFiles("#face", "stripped.png");
    await page.getByText("not the picture that was signed").waitFor();
    await verdict(page, "verified");
    await page.setInputFiles("#face", "site/face.png");
    await page.locator("#result.good").waitFor();
  }));

test("a second link takes the first one's verdict away", () =>
  visit(CHECK, withHarbour, async (page) => {
    await give(page, "reed.png", "verified");
    await page.evaluate((card) => (location.hash = new URLSearchParams({ card })), `${harbour}/reed.png`);
    await page.locator("#fetch-linked").waitFor();
    assert.ok(await page.locator("#result").isHidden());
  }));

test("a cut connection can be tried again", () =>
  visit("about:blank", { peer: site, expected: /ERR_FAILED/ }, async (page) => {
    await page.context().route("**/*.wasm", (route) => route.abort());
    await page.goto(CHECK);
    await page.setInputFiles("#file", "reed.png");
    await page.getByText("Check your connection").waitFor();
    await page.context().unroute("**/*.wasm");
    await page.click("#retry");
    await verdict(page, "verified");
  }));

test("a gallery's link to a revoked agent says so, though the reader trusts no registry", () =>
  visit(`${harbour}/cast/agents/gone/index.html`, { ignoreHTTPSErrors: true }, async (page) => {
    await page.click("#check");
    await verdict(page, "revoked");
    assert.match(await text(page, "#meaning"), /The gallery that sent you/);
  }));

test("a card's address may be typed", () =>
  visit(CHECK, withHarbour, async (page) => {
    await page.$eval("#typed", (form, url) => ((form.elements.text.value = url), form.requestSubmit()), `${harbour}/reed.png`);
    await page.click("#contact");
    await verdict(page, "verified");
  }));

test("a second tap on Trust adds the registry once, with no error", async (context) => {
  const host = await registryHost(context);
  await visit(`${CHECK}#${new URLSearchParams({ registry: `${host.origin}/index.json`, key: registryKey })}`, { peer: host.origin }, async (page) => {
    await page.getByText("Trust this registry").evaluate((button) => [button.click(), button.click()]);
    await page.locator("#registry-count", { hasText: "(1)" }).waitFor();
    await give(page, "reed.png", "verified");
    assert.equal(await page.locator("#toast.error").count(), 0);
  });
});
