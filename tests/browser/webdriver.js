// Firefox and WebKit as Debian ships them. Playwright drives only its own builds, so these use WebDriver.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const DRIVERS = {
  firefox: { command: ["geckodriver"], capabilities: { "moz:firefoxOptions": { args: ["-headless"] } } },
  webkit: { command: ["xvfb-run", "-a", "WebKitWebDriver"], capabilities: {} },
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Tries until `attempt` gives something, for at least a minute. */
async function until(attempt, what) {
  for (let tries = 0; tries < 300; tries++) {
    const found = await attempt();
    if (found) return found;
    await sleep(200);
  }
  throw new Error(`it never happened: ${await what()}`);
}

/** Runs `steps(page)` in a new window of a phone's width. */
export async function inBrowser(name, steps) {
  const [{ command, capabilities }, port] = [DRIVERS[name], await freePort()];
  const driver = spawn(command[0], [...command.slice(1), `--port=${port}`], { detached: true, stdio: "ignore" });
  let base = `http://127.0.0.1:${port}`;
  async function call(path, body, method = "POST") {
    const { value } = await (await fetch(`${base}${path}`, { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  const run = (script, ...args) => call("/execute/sync", { script: `return (${script})(...arguments)`, args });
  const find = async (value) => Object.values(await call("/element", { using: "css selector", value }))[0];
  const text = (selector) => run((selector) => document.querySelector(selector)?.textContent ?? "", selector);
  const give = (selector, name, base64) => {
    const [transfer, input] = [new DataTransfer(), document.querySelector(selector)];
    transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change"));
  };
  try {
    await until(() => fetch(`${base}/status`).catch(() => null), () => `${command} starts`);
    base += `/session/${(await call("/session", { capabilities: { alwaysMatch: capabilities } })).sessionId}`;
    await call("/window/rect", { width: 400, height: 800 }).catch(() => {});
    await steps({
      run,
      // WebKit's driver answers before the page's scripts have run.
      open: (url) => call("/url", { url }).then(() => until(() => run(() => document.readyState === "complete"), () => `${url} loads`)),
      click: async (selector) => call(`/element/${await find(selector)}/click`, {}),
      give: (selector, file) => run(give, selector, file, readFileSync(file, "base64")),
      /** Waits until the text of a part matches, and gives the match. */
      shows: (selector, words) => until(async () => words.exec(await text(selector)), async () => `${words} in "${await text(selector)}", on a page that says: ${await run(() => document.body.innerText.slice(0, 600))}`),
    });
  } finally {
    await call("", undefined, "DELETE").catch(() => {});
    process.kill(-driver.pid);
  }
}
