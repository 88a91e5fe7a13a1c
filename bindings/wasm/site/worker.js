// Runs the module, and makes every request that leaves the site. Only the reader's click leads to one.

import { download } from "./download.js";
import { tier, verify } from "./index.js";
import { load, readFilesWith } from "./modules.js";
import { OpenAgentError, run } from "./run.js";

/** @import { Memory, Remembered } from "./run.js" */
/** @typedef {{ name: string, url: string, key: string, memory?: Memory }} Trusted */
/** @typedef {{ fault: string | null, memory: Memory }} State */
/** @typedef {{ file: Uint8Array, face?: Uint8Array, personas?: Uint8Array[], trusted: Trusted[], mayFetch: boolean }} Question */

const MIB = 1 << 20;

/** Tells the page what it is waiting for. @param {string} progress */
const tell = (progress) => postMessage({ progress });
/** @type {(what: string) => (bytes: number) => void} */
const counting = (what) => (bytes) => tell(`${what}: ${(bytes / 1e6).toFixed(1)} MB so far…`);

// The site's own files are fetched as any page fetches them, with the cache and with a login's cookies.
readFilesWith(({ href }) => {
  const what = href.endsWith(".wasm") ? "program" : "font";
  return download((url, { signal }) => fetch(url, { signal }), href, 64 * MIB, counting(`Loading the ${what}`)).catch(() => {
    throw new OpenAgentError({ code: "unreachable", message: `The ${what} could not be loaded. Check your connection.`, hint: null, diagnostics: [] });
  });
});

/** Browsers do not say why a request failed. @type {import("./download.js").Fetch} */
const reach = (url, init) =>
  // A copy from the browser's cache may be from before a key was revoked.
  fetch(url, { ...init, cache: "no-cache" }).catch(() => {
    throw new Error("it did not answer, or does not let other sites' pages read it (CORS)");
  });

/** @type {(url: string, limit: number, onProgress?: (bytes: number) => void) => Promise<Uint8Array<ArrayBuffer>>} */
const read = (url, limit, onProgress) =>
  download(reach, url, limit, onProgress).catch((cause) => {
    const message = `${url} could not be read: ${cause.message}`;
    throw new OpenAgentError({ code: "unreachable", message, hint: null, diagnostics: [] });
  });

/**
 * Fetches a registry afresh. The module says whether to believe it, and what to remember of it.
 * @type {(trusted: Trusted) => Promise<{ registry: Remembered, state: State }>}
 */
async function readRegistry({ name, url, key, memory = { revoked: [], newest: "" } }) {
  const [indexUrl, signatureUrl] = ["", ".sig"].map((suffix) => {
    const file = new URL(url);
    file.pathname = file.pathname.replace(/\/$/, "/index.json") + suffix;
    return file.href;
  });
  const answer = await Promise.all([read(indexUrl, 32 * MIB), read(signatureUrl, MIB)]).then(
    ([index, signature]) => ({ index, signature }),
    (cause) => ({ index: "", signature: "", unreachable: String(cause.message) }),
  );
  const registry = { name, key, memory, url: indexUrl, ...answer };
  const { states } = await run("registries", "", null, { registries: [registry] });
  return { registry, state: states[0] };
}

/** The registries as the last check read them, so that the card is drawn again as it was judged. @type {Remembered[]} */
let lastRead = [];

/** @type {(question: Question, registries: Remembered[]) => import("./types.js").Options} */
const optionsFor = ({ face, mayFetch }, registries) => ({ face, registries, fetch: mayFetch ? reach : undefined });

/** The faces and organisations that the editor's drafts named. @type {import("./run.js").Fetched} */
const fetchedForDrafts = new Map();

const tasks = {
  /** @param {"check" | "full"} name */
  prepare: async (name) => void (await load(name)),

  /** @param {string} url */
  readCard: (url) => read(url, 512 * MIB, counting("Fetching the card")),

  /** With no name, a registry gets the one in its index. @type {(trusted: Trusted) => Promise<{ name: string, memory: Memory }>} */
  async tryRegistry(trusted) {
    const { registry, state } = await readRegistry({ ...trusted, name: trusted.name || "new" });
    if (state.fault) throw new OpenAgentError({ code: "rejected", message: state.fault, hint: null, diagnostics: [] });
    if (trusted.name) return { name: trusted.name, memory: state.memory };
    const own = (await new Response(/** @type {BodyInit} */ (registry.index)).json()).name;
    return tasks.tryRegistry({ ...trusted, name: typeof own === "string" && own ? own : new URL(trusted.url).host });
  },

  /** `states` has an entry for each trusted registry. @param {Question} question */
  async check(question) {
    if (question.trusted.length > 0) tell("Asking your registries about revoked keys…");
    const answers = await Promise.all(question.trusted.map(readRegistry));
    lastRead = answers.map(({ registry }) => registry);
    await load("check");
    tell("Checking…");
    let options = optionsFor(question, lastRead);
    const judge = () => verify(question.file, { ...options, personas: question.personas, diff: true });
    let verification = await judge();
    // The reader may have added the wrong picture, which says nothing against the file.
    let isWrongFace = false;
    if (question.face && verification.verdict === "broken") {
      options = { ...options, face: undefined };
      verification = await judge();
      isWrongFace = verification.verdict !== "broken";
    }
    // A persona's verdict is on its signature alone.
    const isSignedPersona = !verification.kind && verification.ok;
    const grade = isSignedPersona ? await tier(question.file, options) : null;
    return { verification, grade, isWrongFace, states: answers.map(({ state }) => state) };
  },

  /** @type {(question: Question, width: number) => Promise<import("./types.js").Card>} */
  redraw: (question, width) => run("redraw", question.file, width, optionsFor(question, lastRead)),

  /** @type {(operation: string, file: string | Uint8Array, request: unknown, face?: Uint8Array, mayFetch?: boolean) => Promise<any>} */
  edit: (operation, file, request, face, mayFetch) =>
    run(operation, file, request, { face, fetch: mayFetch ? reach : undefined }, fetchedForDrafts),
};

/** @typedef {typeof tasks} Tasks */

/** The library's fixes for these need a shell, which a phone lacks. @type {[RegExp, string][]} */
const ON_A_PHONE = [
  [/magick/i, "take a screenshot of the picture, or save it as a JPEG, and choose that"],
  [/^install .*(font|Noto)/, "write it with other characters, or make the card with the openagent program"],
];

/** Rewords every hint in a report. @type {<T>(report: T) => T} */
function forPhones(report) {
  if (!report || typeof report !== "object" || ArrayBuffer.isView(report)) return report;
  Object.values(report).forEach(forPhones);
  const advice = ON_A_PHONE.find(([kind]) => kind.test(String(Reflect.get(report, "hint"))));
  return advice ? Object.assign(report, { hint: advice[1] }) : report;
}

addEventListener("message", async ({ data: { id, task, values } }) => {
  try {
    postMessage({ id, value: forPhones(await Reflect.apply(Reflect.get(tasks, task), null, values)) });
  } catch (cause) {
    if (!(cause instanceof OpenAgentError)) return postMessage({ id, crash: String(cause) });
    postMessage({ id, refusal: { code: cause.code, message: [cause.message, forPhones(cause).hint].filter(Boolean).join("; ") } });
  }
});
