// Runs one operation. The module cannot wait, so it says what it lacked, and is run again with that.

import { download } from "./download.js";
import { load } from "./modules.js";

/** @import { Diagnostic, Options, Registry, Source, Verdict } from "./types.js" */
/** @typedef {{ code: string, message: string, hint: string | null, diagnostics: Diagnostic[], verdict?: Verdict }} Failure */
/** @typedef {{ revoked: string[], newest: string }} Memory What a reader keeps of a registry between checks. */
/** @typedef {Registry & { memory?: Memory, unreachable?: string }} Remembered With a memory, a bad index is no error. */
/** @typedef {Map<string, Uint8Array | string>} Fetched By URL: the body, or why there is none. */

const CHECKS = ["redraw", "registries", "signedText", "tier", "validate", "verify"];

export class OpenAgentError extends Error {
  /**
   * @param {Failure} failure
   * @param {string[]} unfetched
   */
  constructor({ code, message, hint, diagnostics, verdict }, unfetched = []) {
    super(message);
    this.name = "OpenAgentError";
    this.code = code;
    this.hint = hint;
    this.diagnostics = diagnostics;
    this.verdict = verdict;
    this.unfetched = unfetched;
  }
}

/** @param {Source} source */
function bytesOf(source) {
  if (typeof source === "string") return new TextEncoder().encode(source);
  if (ArrayBuffer.isView(source)) return source;
  throw new TypeError("expected a file's text, or its bytes in a Uint8Array");
}

/**
 * @param {string} operation
 * @param {Source} file
 * @param {unknown} request
 * @param {Omit<Options, "registries"> & { registries?: Remembered[] }} options
 * @param {Fetched} fetched What was fetched before. This adds to it.
 * @returns {Promise<any>} The operation's report.
 */
export async function run(operation, file, request, options, fetched = new Map()) {
  const { face, registries = [], fonts = [], personas = [], fetch } = options;
  /** @type {"check" | "full"} */
  let name = CHECKS.includes(operation) ? "check" : "full";
  for (;;) {
    const job = new (await load(name)).Job();
    for (const { name, index, signature, key, memory, unreachable, url } of registries) {
      job.addRegistry(name, bytesOf(index), bytesOf(signature), key, memory && JSON.stringify(memory), unreachable, url);
    }
    fonts.forEach((font) => job.addFont(bytesOf(font)));
    personas.forEach((persona) => job.addPersona(bytesOf(persona)));
    fetched.forEach((body, url) => (typeof body === "string" ? job.addFailure(url, body) : job.addResponse(url, body)));
    const answer = job.run(operation, JSON.stringify(request), "-", bytesOf(file), face && bytesOf(face));
    /** @type {{ report?: object, failure?: Failure, wanted: { url: string, limit: number }[] }} */
    const { report, failure, wanted } = JSON.parse(answer.json);
    const bytes = answer.bytes;
    answer.free();

    if (failure?.code === "not-in-this-build" && name === "check") {
      name = "full";
    } else if (fetch && wanted.length > 0) {
      for (const { url, limit } of wanted) {
        fetched.set(url, await download(fetch, url, limit).catch((cause) => String(cause?.message ?? cause)));
      }
    } else if (failure) {
      throw new OpenAgentError(failure, wanted.map(({ url }) => url));
    } else {
      return { ...report, ...(bytes && { bytes }), unfetched: wanted.map(({ url }) => url) };
    }
  }
}
