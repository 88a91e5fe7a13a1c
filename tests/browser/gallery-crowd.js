// Run by tests/it/web/browser.rs, in a folder whose `site` is the gallery of `crowd` in tests/it/web/fleet.rs.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { assertFitsWidth, assertOnScreen, phone, visit } from "./support.js";

const onDisk = (path) => new URL(path, pathToFileURL("site/")).href;
const shownIds = (page) => page.$$eval(".tile:not([hidden]) a", (links) => links.map((a) => a.pathname.split("/").at(-2)).sort());

/** Moves a finger through the points, and calls `whileDown` before lifting it. */
async function drag(page, [first, ...rest], whileDown = () => {}) {
  const input = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => input.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", first);
  for (const point of rest) await touch("touchMove", point);
  await whileDown();
  await touch("touchEnd");
}
const line = (x, y, dx, dy) => Array.from({ length: 9 }, (_, n) => ({ x: x + (dx * n) / 8, y: y + (dy * n) / 8 }));

async function flipped(page) {
  await page.locator("#flip").dispatchEvent("click");
  await page.evaluate(() => Promise.all(document.getAnimations().map((one) => one.finished)));
  return page.locator("#card").boundingBox();
}

test("a card follows a finger, on its page and in the grid, and the page still scrolls", async () => {
  for (const path of ["agents/long/index.html", "index.html#q=worker"]) {
    await visit(onDisk(path), phone(360), async (page) => {
      const card = page.locator(".card:visible").first();
      await card.scrollIntoViewIfNeeded();
      const { x, y, width, height } = await card.boundingBox();
      const isLit = (least) => page.waitForFunction((share) => Number(document.querySelector(".lit")?.style.getPropertyValue("--x")) > share, least);
      await drag(page, line(x + width * 0.2, y + height / 2, width * 0.7, 10), () => isLit(0.85));
      await page.locator(".lit").waitFor({ state: "detached" });
      const before = await page.evaluate(() => scrollY);
      await drag(page, line(x + width * 0.7, y + height * 0.8, 0, -120), () => isLit(0.65));
      await page.waitForFunction((top) => scrollY > top + 50, before);
    });
  }
});

test("a long back scrolls from anywhere, by wheel and by finger, and says that there is more", async () => {
  for (const options of [{}, phone(360)]) {
    await visit(onDisk("agents/long/index.html"), options, async (page) => {
      const { x, y, width, height } = await flipped(page);
      const back = page.locator(".back-text");
      for (const [across, down] of [0.025, 0.3, 0.7, 0.975].flatMap((a) => [0.2, 0.55, 0.93].map((b) => [a, b]))) {
        await back.evaluate((text) => text.scrollTo(0, 0));
        const [left, top] = [x + width * across, y + height * down];
        if (options.hasTouch) await drag(page, line(left, top, 0, -70), () => page.waitForTimeout(150));
        else await page.mouse.move(left, top).then(() => page.mouse.wheel(0, 60));
        await page.waitForFunction(() => document.querySelector(".back-text").scrollTop > 20, null, { timeout: 5000 })
          .catch(() => assert.fail(`no scrolling at ${across}, ${down}`));
      }
      assert.ok(await page.getByText("More ↓").isVisible());
      await back.evaluate((text) => text.scrollTo(0, text.scrollHeight));
      await page.getByText("More ↓").waitFor({ state: "hidden" });
    });
  }
});

test("as the map is really drawn, no arrow touches an agent, at any width", async () => {
  for (const options of [{}, phone(320)]) {
    await visit(onDisk("map.html"), options, async (page) => {
      const touched = await page.$$eval(".chart path", (paths) =>
        paths.map((path) => {
          const boxes = [...path.closest(".chart").querySelectorAll(".node :is(a, a > *)")].map((part) => part.getBoundingClientRect());
          const length = path.getTotalLength();
          const points = Array.from({ length: 201 }, (_, n) => path.getPointAtLength((length * n) / 200).matrixTransform(path.getScreenCTM()));
          return points.some(({ x, y }) => boxes.some((box) => x > box.left && x < box.right && y > box.top && y < box.bottom));
        }),
      );
      assert.deepEqual(touched, Array(12 + 14 + 1).fill(false));
      await assertFitsWidth(page);
      assert.ok(await page.$$eval(".crew", (frames) => frames.every((frame) => frame.scrollHeight <= frame.clientHeight)));
    });
  }
});

test("a long Arabic name keeps its start, wherever it is cut", async () => {
  await visit(onDisk("index.html"), {}, async (page) => {
    for (const path of ["index.html", "map.html", "agents/long/index.html"]) {
      await page.goto(onDisk(path));
      const name = page.locator("b", { hasText: "أحمد" });
      await name.scrollIntoViewIfNeeded();
      const [isCut, showsStart] = await name.evaluate((part) => {
        const [range, box] = [new Range(), part.getBoundingClientRect()];
        const text = document.createTreeWalker(part, NodeFilter.SHOW_TEXT).nextNode();
        range.setStart(text, 0);
        range.setEnd(text, 4);
        const start = range.getBoundingClientRect();
        return [part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight + 4, start.left >= box.left && start.right <= box.right + 1];
      });
      assert.deepEqual({ path, isCut, showsStart }, { path, isCut: true, showsStart: true });
    }
  });
});

test("search finds the obvious matches, and no others", () =>
  visit(onDisk("index.html"), {}, async (page) => {
    const did = await page.locator('.tile:has([href*="long"])').getAttribute("data-did");
    const cases = [
      ["احمد", "ahmad"], ["أَحْمَد", "ahmad"], ["サクラ", "sakura"], ["ｻｸﾗ", "sakura"], ["バス", "bus"], ["ぱすわーど", "sakura"],
      ["issue_refund", "long"], ["Issue Refund", "long"], ["key", "bus"], ["soren strasse", "bus"], ["common", "long"], ["comm", "long"],
      [did, "long"], [did.slice(8, 20), "long"],
    ];
    for (const [query, id] of cases) {
      await page.getByRole("searchbox").fill(query);
      assert.deepEqual(await shownIds(page), [id], query);
    }
  }));

test("a filter in the address is applied whatever its case, or is said to be off", () =>
  visit(onDisk("index.html#tier=Common&org=canal"), {}, async (page) => {
    assert.deepEqual(await shownIds(page), ["long"]);
    assert.equal(await page.getByLabel("Organisation").inputValue(), "name:Canal");
    await page.goto(onDisk("index.html#tier=Epic&org=domain:gone.example"));
    await page.reload();
    await page.getByText("No agent here has the tier “epic” or the organisation “gone.example”").waitFor();
    await page.getByRole("searchbox").fill("worker");
    assert.ok(await page.locator("#unknown").isHidden());
  }));

test("far down 150 agents, a reload and Back keep the place", async () => {
  const tiles = /<li class="tile"[^]*<\/li>/;
  writeFileSync("site/many.html", readFileSync("site/index.html", "utf8").replace(tiles, (all) => all.repeat(6)));
  for (const [options, hash] of [[{}, ""], [phone(360), ""], [{}, "#q=worker"]]) {
    await visit(onDisk(`many.html${hash}`), options, async (page) => {
      assert.equal(await page.locator(".tile").count(), 150);
      const tile = page.locator(".tile:not([hidden])").nth(hash ? 70 : 120);
      const settle = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
      while ((await tile.boundingBox()).y > 400) await page.evaluate(() => scrollBy(0, 280)).then(settle);
      const { y } = await tile.boundingBox();
      const assertSamePlace = async () => {
        await settle();
        assert.ok(Math.abs((await tile.boundingBox()).y - y) < 3, `${(await tile.boundingBox()).y}, not ${y}`);
      };
      await page.reload();
      await assertSamePlace();
      await tile.locator("a").dispatchEvent("click");
      await page.waitForURL(/agents/);
      await page.goBack();
      await assertSamePlace();
    });
  }
});

test("the verdict is on the first screen beside a behavior of 3,000 characters", () =>
  visit(onDisk("agents/long/index.html"), {}, async (page) => {
    await assertOnScreen(page, "#verdict");
    assert.ok(await page.getByText("--base-url").isVisible());
  }));

test("the link to the verifier names the card, and from disk the page says that it must be served", () =>
  visit(onDisk("agents/long/index.html"), {}, async (page) => {
    assert.ok(await page.getByText("once this gallery is served").isVisible());
    await page.getByRole("link", { name: "Check this card yourself" }).click();
    await page.waitForURL(/verify\/index\.html#/);
    const card = await page.evaluate(() => new URL(new URLSearchParams(location.hash.slice(1)).get("card"), location.href).href);
    assert.equal(card, onDisk("agents/long/card.png"));
  }));

test("an Arabic rule has its bullet on the right", () =>
  visit(onDisk("agents/long/index.html"), {}, async (page) => {
    const sideOf = (words) =>
      page.locator(".rules li").first().evaluate((rule, text) => {
        rule.textContent = text;
        const { left, right } = getComputedStyle(rule, "::before");
        return parseFloat(left) < parseFloat(right) ? "left" : "right";
      }, words);
    assert.deepEqual([await sideOf("Give the heading first."), await sideOf("اذكر الاتجاه أولاً.")], ["left", "right"]);
  }));
