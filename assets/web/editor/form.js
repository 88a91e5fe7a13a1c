// The form. Each field's name is the dotted path of its value in the persona.

import { at, element } from "./page.js";

/** @import { Draft, Edit } from "./api.js" */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

const form = element("form", HTMLFormElement);
const fields = /** @type {Field[]} */ ([...form.querySelectorAll("[name]")]);

/** What a field means, which is null if its key should go. @param {Field} field */
function valueOf(field) {
  const text = field.value.trim();
  if (!text) return field.required ? "" : null;
  return "list" in field.dataset ? text.split("\n").map((item) => item.trim()).filter(Boolean) : text;
}

/** @param {(edit: Edit) => void} onEdit */
export function watchForm(onEdit) {
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const field of fields) {
    field.addEventListener("input", () => onEdit({ path: field.name.split("."), value: valueOf(field) }));
  }
}

/** @type {(value: unknown) => string} */
function shown(value) {
  if (Array.isArray(value)) return value.map(shown).join("\n");
  return typeof value === "object" || value === undefined ? "" : String(value);
}

/** @param {Draft} draft */
export function fillForm({ value, errors, parses }) {
  for (const group of form.querySelectorAll("fieldset")) group.disabled = !parses;
  for (const field of fields) {
    const text = shown(at(value, field.name.split(".")));
    // A field that already means this is left alone, with the space that was just typed in it.
    if (parses && shown(valueOf(field)) !== text) field.value = text;
    const problem = errors.find(({ path }) => path.replace(/[.[]\d.*/, "") === field.name);
    field.setAttribute("aria-invalid", String(Boolean(problem)));
    const words = [problem?.message, problem?.hint].filter(Boolean).join("; ");
    if (words) field.parentElement?.setAttribute("data-problem", words);
    else field.parentElement?.removeAttribute("data-problem");
  }
}
