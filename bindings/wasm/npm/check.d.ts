// What wasm-bindgen generates from ../src, so that the scripts can be checked without a build.

export default function load(source?: { module_or_path: Uint8Array }): Promise<unknown>;

/** Only the full module has this. */
export function supplyFont(file: string, bytes: Uint8Array): void;

export class Job {
  setVideo(part: import("./video.js").Part): void;
  addRegistry(name: string, index: Uint8Array, signature: Uint8Array, key: string, memory?: string, unreachable?: string, url?: string): void;
  addPersona(file: Uint8Array): void;
  addFont(font: Uint8Array): void;
  addResponse(url: string, body: Uint8Array): void;
  addFailure(url: string, why: string): void;
  run(operation: string, request: string, name: string, file: Uint8Array, face?: Uint8Array): Answer;
}

interface Answer {
  json: string;
  bytes?: Uint8Array;
  free(): void;
}
