// Downloading all that is on the page, with no help from the server.

import { pendingEdits } from "./draft.js";
import { picturesNamedIn } from "./face.js";
import { download, say } from "./page.js";
import { yaml } from "./source.js";

/** Only the server can rewrite YAML, so edits that it has not made follow the text as comments. */
function wholeText() {
  const notes = pendingEdits().map(({ path, value }) => `# ${path.join(".")}: ${JSON.stringify(value)}\n`);
  if (notes.length === 0) return yaml.value;
  return `${yaml.value}\n# Changed in the form, and still to be copied into the text above (null removes):\n${notes.join("")}`;
}

/** @param {string | null} fileName */
export function rescue(fileName) {
  const text = wholeText();
  const files = [new File([text], `draft-${fileName ?? "new.persona.yaml"}`), ...picturesNamedIn(text)];
  for (const file of files) download(file, file.name);
  const together = files.length > 1 ? " If the browser asks, allow them all, and keep them in one folder." : "";
  const notes = text === yaml.value ? "" : " Your last edits in the form are listed at the end of the draft.";
  say(`Downloaded ${files.map((file) => file.name).join(" and ")}.${together}${notes}`);
}

/** stopped.js shows this if the tab is reloaded after the server has been restarted. @param {boolean} isAtRisk */
export const keepForReload = (isAtRisk) => sessionStorage.setItem("openagent:draft", isAtRisk ? wholeText() : "");
