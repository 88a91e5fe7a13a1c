// Runs one operation. The module cannot wait, so it says what it lacked, and is run again with that.

import { download } from "./download.js";
import { load, loadFont } from "./modules.js";
import { partsOf } from "./video.js";

/** @import { Diagnostic, Options, Registry, Source, Verdict } from "./types.js" */
/** @import { Part } from "./video.js" */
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
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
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
  const parts = partsOf(operation === "verify" ? bytesOf(file) : new Uint8Array());
  try {
    for (;;) {
      const video = (await parts.next()).value;
      const report = await runOnce(operation, file, request, { ...options, video }, fetched);
      // A part that differs gives `forged`, so the last part's verdict stands for them all.
      if (!video?.hasMore || !report.gaps.some((/** @type {Diagnostic} */ gap) => gap.code === "video-not-read")) return report;
    }
  } finally {
    await parts.return(undefined);
  }
}

/** @type {(operation: string, file: Source, request: unknown, options: Parameters<typeof run>[3] & { video?: Part }, fetched: Fetched) => Promise<any>} */
async function runOnce(operation, file, request, options, fetched) {
  const { video, face, registries = [], fonts = [], personas = [], fetch } = options;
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
    if (video) job.setVideo(video);
    const answer = job.run(operation, JSON.stringify(request), "-", bytesOf(file), face && bytesOf(face));
    /** @type {{ report?: object, failure?: Failure, wanted: { url: string, limit: number }[], fonts: string[] }} */
    const { report, failure, wanted, fonts: lacking } = JSON.parse(answer.json);
    const bytes = answer.bytes;
    answer.free();

    if (name === "check" && (failure?.code === "not-in-this-build" || lacking.length > 0)) {
      name = "full";
    } else if (lacking.length > 0) {
      await Promise.all(lacking.map(loadFont));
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
