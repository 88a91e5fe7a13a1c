// The editor's server. Addresses are relative, so each one carries the token in the page's path.

/**
 * @typedef {{ name: string | null, text: string, version: string | null, faceStamp: string | null, missingFace?: string | null }} DiskFile
 *   `version` is null until the file exists.
 * @typedef {{ index: number, value: unknown }} Origin The item of the old list that a new one was.
 * @typedef {{ path: string[], value: unknown, origins?: (Origin | null)[] }} Edit A null value removes the key.
 * @typedef {{ path: string, field: string, message: string, hint: string | null, line?: number, column?: number }} Problem
 * @typedef {{ name: string, values: string[] }} Trait
 * @typedef {object} Drawn
 * @property {string} picture A data URL.
 * @property {string} name
 * @property {string} friendlyId
 * @property {string} tier
 * @property {string} standing The tier in lower case, or `unsigned`, `broken` or `revoked`.
 * @property {string} standingLabel
 * @property {string} reason
 * @property {number} completeness
 * @property {boolean} moves An animation of it has more than one picture.
 * @property {string | null} keyPath Where its key is, if this editor signed it.
 * @property {string | null} face The digest of the face, if there is one.
 * @property {boolean} faceIsRemote The face is a URL that has not been fetched yet.
 * @property {boolean} canZoom The design takes a zoom and a choice of backdrop.
 * @property {Trait[] | null} robotTraits What can be chosen, if the card shows a robot.
 * @typedef {object} Draft
 * @property {string} text
 * @property {boolean} parses If not, the form has no fields to edit.
 * @property {number[]} waiting The indexes of the edits that the text cannot take yet.
 * @property {unknown} value
 * @property {Problem[]} errors
 * @property {Problem[]} warnings
 * @property {Drawn | null} card
 */

const POLL_DEADLINE_MS = 10_000;

/** The server answered, and said no. */
export class Refusal extends Error {}

/** The server did not answer, or another has taken its port. */
export class Away extends Error {
  /** @param {boolean} isForGood Otherwise it may come back, as an SSH tunnel does. */
  constructor(isForGood) {
    super("The editor's server does not answer.");
    this.isForGood = isForGood;
  }
}

/**
 * @param {string} name
 * @param {object} [body] Sent as it is if it is a Blob, else as JSON. Without one, the request is a GET.
 */
export async function request(name, body) {
  // Only the poll has a deadline. It is quick, so its silence means that the server hangs.
  const init = body ? { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) } : { signal: AbortSignal.timeout(POLL_DEADLINE_MS) };
  const response = await fetch(`api/${name}`, init).catch(() => null);
  if (!response || response.status === 403) throw new Away(Boolean(response));
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

/** @type {(name: string, body?: object) => Promise<any>} */
export const ask = async (name, body) => (await request(name, body)).json();
