// Chromium, with pages that fail their test on a console error or a request to anywhere else.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

const folders = (process.env.PATH ?? "").split(delimiter);
const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
assert.ok(executablePath, "there is no chromium on PATH");

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

export const PHONE = { viewport: { width: 360, height: 740 } };
export const phone = (width) => ({ viewport: { width, height: 640 }, hasTouch: true, isMobile: true });

/**
 * Opens an address, runs `steps`, and checks that the page kept to itself.
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions & { expected?: RegExp, peer?: string, cached?: boolean }} options
 *   `expected` matches console errors to allow, and `peer` is one more origin that the page may reach.
 *   `cached` keeps the browser's HTTP cache on, so a stray request is noted but cannot be blocked.
 * @param {(page: import("playwright-core").Page) => Promise<void>} steps
 */
export async function visit(url, { expected, peer, cached, ...options }, steps) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const home = url.startsWith("file:") ? "file:" : `${new URL(url).origin}/`;
  const faults = [];
  const isStray = ({ href }) => !href.startsWith(home) && !href.startsWith(`${peer}/`) && !href.startsWith("blob:");
  const note = (request) => faults.push(`a request for ${request.url()}`);
  if (cached) context.on("request", (request) => isStray(new URL(request.url())) && note(request));
  else await context.route(isStray, (route) => note(route.request()) && route.abort());
  const page = await context.newPage();
  page.on("console", (message) => message.type() === "error" && !expected?.test(message.text()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  try {
    await page.goto(url);
    await steps(page);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

/** Clicks, and keeps the download in `downloads/` under the name that the page gave it. */
export async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
  const path = join("downloads", file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** Whether the page would ask before it is left. */
export const warnsOfLeaving = (page) => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

/** Reloads, is asked, and stays. Chromium can crash after a declined closing of the tab, so that is not used. */
export async function declineLeaving(page) {
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();
}

/** All of it is inside the window, and nothing covers its middle. */
export async function assertOnScreen(page, selector) {
  const isSeen = await page.$eval(selector, (part) => {
    const { left, top, right, bottom } = part.getBoundingClientRect();
    const isInside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    return isInside && part.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  });
  assert.ok(isSeen, `${selector} is not on screen`);
}

export async function assertFitsWidth(page) {
  const [content, window] = await page.evaluate(() => [document.documentElement.scrollWidth, innerWidth]);
  assert.ok(content <= window, `${page.url()} is ${content} px wide in a window of ${window}`);
}
