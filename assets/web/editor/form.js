// The form. Each field's name is the dotted path of its value in the persona.

import { at, element } from "./page.js";

/** @import { Draft, Edit } from "./api.js" */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

const form = element("form", HTMLFormElement);
const fields = /** @type {Field[]} */ ([...form.querySelectorAll("[name]")]);

/**
 * An emptied field keeps its key, and so its place and its comment, until the user leaves it.
 * @type {(field: Field, isLeft: boolean) => unknown}
 */
function valueOf(field, isLeft) {
  if (isLeft && !field.required && !field.value.trim()) return null;
  if (!("list" in field.dataset)) return field.value;
  const items = field.value.split("\n").map((item) => item.trim()).filter(Boolean);
  return items.length > 0 ? items : [""];
}

/** @param {(edit: Edit) => void} onEdit */
export function watchForm(onEdit) {
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const field of fields) {
    const path = field.name.split(".");
    field.addEventListener("input", () => onEdit({ path, value: valueOf(field, false) }));
    field.addEventListener("change", () => {
      if (valueOf(field, true) === null) onEdit({ path, value: null });
    });
  }
}

/** @type {(value: unknown) => string} */
function shown(value) {
  if (Array.isArray(value)) return value.map(shown).join("\n");
  return typeof value === "object" || value === undefined ? "" : String(value);
}

/**
 * @param {Draft} draft
 * @param {boolean} isTyping The draft came from the form, whose focused field is thus the newer.
 */
export function fillForm({ value, errors }, isTyping) {
  // Text that does not parse has no fields to edit.
  const isBroken = value === null && errors.some(({ line }) => line);
  for (const group of form.querySelectorAll("fieldset")) group.disabled = isBroken;
  for (const field of fields) {
    const text = shown(at(value, field.name.split(".")));
    const isHeld = isBroken || (isTyping && field === document.activeElement);
    if (!isHeld && field.value !== text) field.value = text;
    const problem = errors.find(({ path }) => path.replace(/[.[]\d.*/, "") === field.name);
    field.setAttribute("aria-invalid", String(Boolean(problem)));
    if (problem) field.parentElement?.setAttribute("data-problem", problem.message);
    else field.parentElement?.removeAttribute("data-problem");
  }
}
