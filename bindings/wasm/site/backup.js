// One ZIP file that holds an agent: its persona, its picture and its key.

/** @import { Agent } from "./storage.js" */

export const LARGEST_FILE = 64 << 20;
const MOST_FILES = 16;

/** @param {string} stem */
const instructions = (stem) => `Keep this folder private: whoever has ${stem}.key can sign as this agent.

To edit the agent in a browser, press Open on the Make page and choose the ZIP file.
To use it on the command line, run these in the unzipped folder:

  openagent mint ${stem}.persona.yaml --key ${stem}.key
  openagent card ${stem}.persona.yaml
`;

/** A stranger's `face.ref` must not lead out of the folder when the file is unzipped. @param {string} ref */
const placeFor = (ref) => (/^[/\\]|:|\.\./.test(ref) ? `picture-${ref.replace(/[^\w.-]|\.\./g, "")}` : ref.replace(/^\.\//, ""));

/** @type {(stem: string, text: string, pictures: Agent["pictures"], key?: string) => Promise<File>} */
export async function pack(stem, text, pictures, key) {
  const { strToU8, zipSync } = await import("./fflate.js");
  /** @type {import("./fflate.js").Zippable} */
  const files = Object.fromEntries([...pictures].filter(([ref]) => text.includes(ref)).map(([ref, bytes]) => [placeFor(ref), bytes]));
  files[`${stem}.persona.yaml`] = strToU8(text);
  if (key) {
    // On Unix, only its owner may read the key.
    files[`${stem}.key`] = [strToU8(key), { os: 3, attrs: 0o100600 << 16 }];
    files["README.txt"] = strToU8(instructions(stem));
  }
  const zip = /** @type {Uint8Array<ArrayBuffer>} */ (zipSync(files, { level: 0 }));
  return new File([zip], key ? `${stem}.private-backup.zip` : `${stem}.zip`, { type: "application/zip" });
}

/** The files inside a ZIP file, or else the file itself. @type {(file: File) => Promise<File[]>} */
export async function unpack(file) {
  if ((await file.slice(0, 2).text()) !== "PK") return [file];
  const { unzipSync } = await import("./fflate.js");
  let count = 0;
  // A folder that was zipped again has entries for folders, and on macOS hidden files.
  const filter = (/** @type {{ name: string, originalSize: number }} */ { name, originalSize }) =>
    !/\/$|(^|\/)(\.|README)/.test(name) && originalSize <= LARGEST_FILE && ++count <= MOST_FILES;
  try {
    const entries = Object.entries(unzipSync(new Uint8Array(await file.arrayBuffer()), { filter }));
    return entries.map(([name, bytes]) => new File([/** @type {Uint8Array<ArrayBuffer>} */ (bytes)], name.replace(/.*\//, "")));
  } catch (cause) {
    throw new Error(`${file.name} is damaged. Download it again.`, { cause });
  }
}
