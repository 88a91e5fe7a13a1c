// The editor's form, messages and keys, on a desktop and on phones. See preview.js for the arguments.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PERSONA, button, dropPicture, editing, field, row, yamlIs } from "./preview.js";
import { assertFitsWidth, assertOnScreen, download, phone } from "./support.js";

const withRules = (...lines) => PERSONA.replace("- say the level first", lines.join("\n      "));

test("each comment stays with its rule, and only the edited rule changes", () => {
  const odd = ["- tone: dry # a mapping", "- |", "  one", "  two"];
  return editing(withRules("# on a", "- a # A", "- b # B", ...odd), {}, async (page) => {
    assert.equal(await row(page, "rule 3").getAttribute("aria-invalid"), "true");
    await button(page, "Remove rule 1").click();
    await row(page, "rule 1").press("Enter");
    await page.keyboard.type("new");
    await yamlIs(page, withRules("- b # B", "- new", ...odd));
    await row(page, "rule 1").fill("quite another");
    await row(page, "rule 3").fill("tone: wry");
    await button(page, "Add a rule").click();
    await page.keyboard.press("Backspace");
    await yamlIs(page, withRules("- quite another # B", "- new", '- "tone: wry" # a mapping', ...odd.slice(1)));
    await page.getByAltText("The card of Reed").waitFor();
  });
});

test("a new agent's id follows its name until it is saved", () =>
  editing(null, {}, async (page, { folder }) => {
    await field(page, "name").fill("Zoë Marsh");
    await page.keyboard.press("Control+s");
    await page.getByText("Saved zoe-marsh.persona.yaml.").waitFor();
    assert.ok(existsSync(join(folder, "zoe-marsh.persona.yaml")));
    await field(page, "name").fill("Zoë Fen");
    await page.getByAltText("The card of Zoë Fen").waitFor();
    assert.equal(await field(page, "id").inputValue(), "zoe-marsh");
  }));

test("an unclosed quote is marked at its field, and a picture dropped meanwhile waits for the fix", () =>
  editing(PERSONA.replace("Reed", '"Reed'), {}, async (page) => {
    assert.equal(await page.locator("#lines .error").textContent(), 'name: "Reed');
    assert.match(await field(page, "name").getAttribute("aria-description"), /unclosed quote/);
    await dropPicture(page);
    await page.getByText("The picture is kept").waitFor();
    await page.getByLabel("YAML").fill(PERSONA);
    await page.getByAltText("The whole face").waitFor();
  }));

test("a missing picture and an emptied field are marked at their line and their field", () =>
  editing(PERSONA, {}, async (page) => {
    for (const [name, text, line] of [["face.ref", "gone.png", "ref:"], ["role", "", "role:"], ["voice.audio.base", "", "audio:"]]) {
      await field(page, name).fill(text);
      await page.locator(`[data-problem] > [name="${name}"]`).waitFor();
      await page.locator("#lines :is(.error, .warning)", { hasText: line }).waitFor();
    }
  }));

test("a still tier's GIF is explained, and the key's place outlasts a second mint and a reload", () =>
  editing(PERSONA, {}, async (page) => {
    await page.getByLabel("Format of the download").selectOption("gif");
    await download(page, button(page, "Download"));
    await page.getByText("It does not move").waitFor();
    await button(page, "Mint").dblclick();
    await page.getByText(/^Minted: /).waitFor();
    await button(page, "Mint").click();
    await page.getByText("It is signed already").waitFor();
    const key = await page.getByRole("note").locator("code").innerText();
    assert.ok(existsSync(key), key);
    await page.reload();
    await page.getByText(key).waitFor();
  }));

test("Ctrl+S saves with Caps Lock and with an Arabic layout, and AltGr+S does not", () =>
  editing(PERSONA, {}, async (page, { read }) => {
    const isTaken = (keys) =>
      page.evaluate((init) => !document.dispatchEvent(new KeyboardEvent("keydown", { cancelable: true, ctrlKey: true, ...init })), keys);
    for (const [role, key] of [["Pilot", "S"], ["Mate", "س"]]) {
      await field(page, "role").fill(role);
      assert.ok(await isTaken({ key, code: "KeyS" }));
      await page.getByText("Saved", { exact: true }).waitFor();
      assert.ok(read().includes(role));
    }
    assert.ok(!(await isTaken({ key: "ś", code: "KeyS", altKey: true })));
    assert.ok(!(await isTaken({ key: "o", code: "KeyS" })), "on Dvorak, that key is O");
  }));

test("undo and redo pass through edits of the YAML and of the form, and clearing keeps comments", () => {
  const start = `${PERSONA}org:\n  name: Canal # since May\n`;
  const typed = start.replace("Lock keeper", "Pilot");
  const cleared = typed.replace("org:\n  name: Canal", "# org:\n#   name:");
  return editing(start, {}, async (page) => {
    await page.getByLabel("YAML").fill(typed);
    await field(page, "org.name").fill("");
    await yamlIs(page, cleared);
    await page.getByLabel("YAML").focus();
    for (const [keys, text] of [["Control+z", typed], ["Control+z", start], ["Control+Shift+z", typed], ["Control+y", cleared]]) {
      await page.keyboard.press(keys);
      await yamlIs(page, text);
    }
    await button(page, "Remove rule 1").click();
    await page.locator(".list[data-problem]").waitFor();
    await button(page, "Undo").click();
    await yamlIs(page, cleared);
    assert.equal(await row(page, "rule 1").inputValue(), "say the level first");
  });
});

for (const width of [320, 390]) {
  test(`at ${width} px, the card, the error and the buttons stay on screen, by touch`, () =>
    editing(PERSONA, phone(width), async (page) => {
      await button(page, "Add a topic").tap();
      await page.keyboard.type("tides");
      await field(page, "org.url").fill("https://canal.example");
      await page.locator("#problems .error").waitFor();
      for (const part of ["#picture", "#problems .error", '[name="org.url"]', "#save", "#format"]) await assertOnScreen(page, part);
      await page.locator("#problems .error button").tap();
      await assertOnScreen(page, "#picture");
      await assertFitsWidth(page);
      await button(page, "Undo").tap();
      await page.locator("#problems .error").waitFor({ state: "detached" });
      await button(page, "Mint").tap();
      await page.getByText(/^Minted: /).waitFor();
      assert.ok((await page.locator("#card").boundingBox()).width > 160);
      assert.ok(await page.getByRole("note").isVisible());
      await assertFitsWidth(page);
    }));
}

test("the first arrow key moves the focus from the face", () =>
  editing(PERSONA, {}, async (page) => {
    await page.setInputFiles("#upload", "off-centre.png");
    await page.locator("#portrait").waitFor();
    await page.locator("#focus").press("ArrowLeft");
    await page.waitForFunction(() => /focus/.test(document.getElementById("yaml").value));
    const across = parseFloat(await page.$eval("#crosshair", (mark) => mark.style.left));
    assert.ok(across > 65 && across < 90, `the focus is ${across}% across`);
  }));

test("the classic design has no zoom, and an unclosed bracket is marked on its own line", () =>
  editing(PERSONA, { flags: ["--design", "classic"] }, async (page) => {
    await dropPicture(page);
    await page.locator("#portrait").waitFor();
    assert.ok(await page.locator("#zoom").isDisabled());
    await page.getByLabel("YAML").fill(`posts_about: [space, flight\n${PERSONA}`);
    await page.locator("#problems", { hasText: /Line 1\D.*unclosed bracket/ }).waitFor();
  }));
