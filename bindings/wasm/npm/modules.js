// Loads each WebAssembly module, and each large font, when it is first needed. `check` is small, and `full` can do everything.

/** @typedef {"check" | "full"} Name */
/** @typedef {typeof import("./check.js")} Module */

/** Reads one of the package's own files. @type {(url: URL) => Promise<Uint8Array>} */
let read = async (url) => {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered HTTP ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
};
/** @type {Map<Name, Promise<Module>>} */
const loading = new Map();
let hasFull = false;

/** @param {typeof read} reader */
export function readFilesWith(reader) {
  read = reader;
}

/** @param {Name} name */
async function start(name) {
  try {
    // A bundler finds a file only if its name is spelt out.
    const [module, bytes] = await (name === "full"
      ? Promise.all([import("./full.js"), read(new URL("./full_bg.wasm", import.meta.url))])
      : Promise.all([import("./check.js"), read(new URL("./check_bg.wasm", import.meta.url))]));
    await module.default({ module_or_path: bytes });
    hasFull ||= name === "full";
    return module;
  } catch (cause) {
    // A dropped connection should not last as long as the page.
    loading.delete(name);
    throw cause;
  }
}

/** The module with that name, or a larger one that is loaded already. @param {Name} name */
export function load(name) {
  const chosen = hasFull ? "full" : name;
  const module = loading.get(chosen) ?? start(chosen);
  loading.set(chosen, module);
  return module;
}

/** Gives the full module a font for Chinese, Japanese, Korean or emoji. @param {string} file */
export async function loadFont(file) {
  (await load("full")).supplyFont(file, await read(new URL(`./fonts/${file}`, import.meta.url)));
}
