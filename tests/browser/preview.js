// A fresh `openagent preview` for each test. The arguments are the binary, a persona and a picture.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { visit } from "./support.js";

const [binary, personaFile, pictureFile] = process.argv.slice(2);
export const PERSONA = readFileSync(personaFile, "utf8");
export const PICTURE = readFileSync(pictureFile);
const FILE = "reed.persona.yaml";

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const field = (page, name) => page.locator(`[name="${name}"]`);
export const row = (page, name) => page.getByRole("textbox", { name, exact: true });
export const yamlIs = (page, text) => page.waitForFunction((wanted) => document.getElementById("yaml").value === wanted, text);

export async function dropPicture(page) {
  const dataTransfer = await page.evaluateHandle((base64) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], "mine.png"));
    return transfer;
  }, PICTURE.toString("base64"));
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

async function start(cwd, file, port) {
  const child = spawn(binary, ["preview", "--no-open", "--json", "--no-registry", "--port", port, ...file], { cwd });
  const ended = once(child, "exit");
  const [line] = await once(child.stdout, "data");
  return { ...JSON.parse(line), stop: () => (child.kill(), ended) };
}

/** Runs `steps(page, editor)` on a file that holds `text`, or on a new persona if that is null. */
export async function editing(text, { flags = [], ...options }, steps) {
  const folder = mkdtempSync("editor-");
  const [path, file] = [join(folder, FILE), [...(text === null ? [] : [FILE]), ...flags]];
  if (text !== null) writeFileSync(path, text);
  let server = await start(folder, file, "0");
  const stop = () => server.stop();
  const restart = async () => {
    await stop();
    server = await start(folder, file, String(server.port));
  };
  try {
    await visit(server.url, options, async (page) => {
      await page.locator("#standing b").waitFor();
      await steps(page, { folder, path, read: () => readFileSync(path, "utf8"), stop, restart });
    });
  } finally {
    await stop();
  }
}
