// The package's API, which types.d.ts describes.

import { OpenAgentError, run } from "./run.js";

/** @import * as api from "./types.js" */

export { OpenAgentError };

/** @type {(operation: string, file: api.Source, options?: api.Options) => Promise<any>} */
function call(operation, file, { face, registries, fonts, personas, fetch, ...request } = {}) {
  return run(operation, file, request, { face, registries, fonts, personas, fetch });
}

/** @type {typeof api.validate} */
export async function validate(persona, options) {
  try {
    return { ...(await call("validate", persona, options)), errors: [] };
  } catch (cause) {
    if (!(cause instanceof OpenAgentError) || !cause.verdict) throw cause;
    const { code, message, hint, diagnostics } = cause;
    const errors = diagnostics.length > 0 ? diagnostics : [{ path: "", code, message, hint }];
    return { ok: false, errors, warnings: [] };
  }
}

/** @type {typeof api.verify} */
export async function verify(personaOrCard, options) {
  try {
    return await call("verify", personaOrCard, options);
  } catch (cause) {
    if (!(cause instanceof OpenAgentError) || !cause.verdict) throw cause;
    const { verdict, code, message, hint, diagnostics, unfetched } = cause;
    const fault = { code, message, hint, diagnostics };
    return { ok: false, verdict, reason: message, gaps: [], fault, unfetched };
  }
}

/** @type {typeof api.mint} */
export const mint = (persona, options) => call("mint", persona, options);

/** @type {typeof api.tier} */
export const tier = (personaOrCard, options) => call("tier", personaOrCard, options);

/** @type {typeof api.render} */
export const render = (personaOrCard, options) => call("render", personaOrCard, options);

/** @type {typeof api.prompt} */
export const prompt = async (personaOrCard, options) => (await call("prompt", personaOrCard, options)).content;

/** @type {typeof api.signedText} */
export const signedText = async (persona) => (await call("signedText", persona)).text;

/** A statement is passed on to others, so it gets none of a report's keys. @type {(report: any) => any} */
function statement(report) {
  delete report.unfetched;
  return report;
}

/** @type {typeof api.challenge} */
export const challenge = async () => (await run("challenge", "", {}, {})).nonce;

/** @type {typeof api.present} */
export const present = async (persona, { key }) => statement(await run("present", "", { key, persona }, {}));

/** @type {typeof api.respond} */
export const respond = async (nonce, options) => (await run("respond", "", { ...options, nonce }, {})).signature;

/** @type {typeof api.verifyHandshake} */
export const verifyHandshake = (presentation, options) => call("verifyHandshake", JSON.stringify(presentation), options);

/** @type {typeof api.signReceipt} */
export const signReceipt = async ({ key, ...work }) => statement(await run("signReceipt", "", { key, work }, {}));

/** @type {typeof api.cosignReceipt} */
export const cosignReceipt = async (receipt, options) => statement(await call("cosignReceipt", JSON.stringify(receipt), options));

/** @type {typeof api.verifyReceipt} */
export const verifyReceipt = (receipt, options) => call("verifyReceipt", JSON.stringify(receipt), options);
