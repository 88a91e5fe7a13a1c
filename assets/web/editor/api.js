// The editor's server. Addresses are relative, so each one carries the token in the page's path.

/**
 * @typedef {{ name: string | null, text: string, version: string | null, faceStamp: string | null }} DiskFile
 *   `version` is null until the file exists.
 * @typedef {{ path: string[], value: unknown }} Edit A null value removes the key.
 * @typedef {{ path: string, message: string, hint: string | null, line?: number, column?: number }} Problem
 * @typedef {object} Drawn
 * @property {string} picture A data URL.
 * @property {string} name
 * @property {string} friendlyId
 * @property {string} tier
 * @property {string} standing The tier in lower case, or `unsigned` or `broken`.
 * @property {string} standingLabel
 * @property {string} reason
 * @property {number} completeness
 * @property {string | null} face The digest of the face, if there is one.
 * @property {boolean} faceIsRemote The face is a URL that has not been fetched yet.
 * @typedef {object} Draft
 * @property {string} text
 * @property {boolean} parses If not, the form has no fields to edit.
 * @property {unknown} value
 * @property {Problem[]} errors
 * @property {Problem[]} warnings
 * @property {Drawn | null} card
 */

/** The server answered, and said no. */
export class Refusal extends Error {}

/**
 * @param {string} name
 * @param {object} [body] Sent as it is if it is a Blob, else as JSON. Without one, the request is a GET.
 */
export async function request(name, body) {
  const response = await fetch(
    `api/${name}`,
    body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) },
  );
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

/** @type {(name: string, body?: object) => Promise<any>} */
export const ask = async (name, body) => (await request(name, body)).json();
