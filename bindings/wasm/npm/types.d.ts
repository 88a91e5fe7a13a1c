/** A file's text or bytes. A Node `Buffer` is a `Uint8Array`. */
export type Source = string | Uint8Array;

export type Tier = "Ungraded" | "Common" | "Rare" | "Epic" | "Legendary" | "Mythical";

/** Only `verified`, for an original, and `matches`, for the card in a copy, pass. */
export type Verdict =
  | "verified"
  | "matches"
  | "differs"
  | "outdated"
  | "retired"
  | "partly-verified"
  | "unsigned"
  | "unconfirmed"
  | "qr-only"
  | "broken"
  | "forged"
  | "revoked"
  | "invalid";

export interface Diagnostic {
  /** The dotted path of the field, empty for the whole file. */
  path: string;
  message: string;
  hint: string | null;
  code: string;
  line?: number;
  column?: number;
}

/** A registry that you trust. Fetching it, and noticing a rollback to an older index, is up to you. */
export interface Registry {
  name: string;
  /** `index.json`, byte for byte. */
  index: Source;
  /** `index.json.sig`. */
  signature: Source;
  /** A did, or a public key in PEM. */
  key: string;
  /** The address of `index.json`. With it, a copy of a member's card finds its persona. */
  url?: string;
}

export interface Options {
  /** The picture that `face.ref` names. */
  face?: Uint8Array;
  registries?: Registry[];
  /** For characters that the bundled fonts lack, such as Tamil. */
  fonts?: Uint8Array[];
  /** For `verify`: signed personas or original cards, to compare a copy of a card with. */
  personas?: Source[];
  /** Reads the addresses that a persona or a QR code names. By default none is read. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface Report {
  /** The URLs that were of use, and were not read since there was no `fetch`. */
  unfetched: string[];
}

export interface Summary extends Report {
  id: string;
  /** Null unless the signature verifies. */
  did: string | null;
  fingerprint: string | null;
  /** What `verify` says of the persona. */
  verdict: Verdict;
  tier: Tier;
  /** From 0 to 100. */
  completeness: number;
  badges: string[];
  warnings: Diagnostic[];
}

export interface Validation extends Partial<Summary> {
  ok: boolean;
  errors: Diagnostic[];
  warnings: Diagnostic[];
}

export interface Minted extends Summary {
  /** The signed file. */
  persona: string;
  /** The private key, in PEM. Nothing else can sign as this agent, and it is stored nowhere. */
  key: string;
}

export interface Verification extends Report {
  /** The verdict is `verified` or `matches`. */
  ok: boolean;
  verdict: Verdict;
  reason: string;
  /** It has a signature, valid or not. */
  signed?: boolean;
  /** Absent for a persona. `a2a` is a signed AgentCard. */
  kind?: "card" | "copy" | "qr" | "a2a";
  id?: string;
  /** For a broken persona, this is only the key that it claims. */
  did?: string | null;
  fingerprint?: string | null;
  tier?: Tier;
  tierReason?: string;
  /** As the signer states them. */
  name?: string;
  role?: string;
  /** The domain that provably vouches for the agent. */
  org?: string | null;
  /** A registry of yours that binds the agent's id to its key. */
  listedBy?: string;
  /** For a persona: whether its signature covers the agent's prompt. */
  promptPinned?: boolean;
  /** For a talking card: the words that its key signed. */
  says?: string;
  /** For `qr`: the page that the code opens. */
  address?: string | null;
  /** For a copy: where its persona came from, and each part that is not as it was signed. */
  personaFrom?: string;
  differences?: { place: string; signedText: string | null }[];
  /** For an outdated copy: what has changed on the card since. */
  changes?: { place: string; was: string | null; now: string | null }[];
  /** For a copy, with `diff`: a PNG of it beside the signed card, with the differences marked. */
  bytes?: Uint8Array<ArrayBuffer>;
  /** For a picture with several cards, the result for each. The other fields repeat the gravest. */
  cards?: Verification[];
  /** Each part that could not be checked, and may show anything. */
  gaps: Diagnostic[];
  /** Why it does not pass, with what would settle it as the `hint`. */
  fault: { code: string; message: string; hint: string | null; diagnostics: Diagnostic[] } | null;
}

export interface Grade extends Summary {
  level: number;
  reason: string;
  registry: string | null;
  org: string | null;
}

export interface RenderOptions extends Options {
  /** `png` by default. */
  format?: "png" | "jpg" | "svg" | "apng" | "gif";
  design?: "foil" | "classic";
  width?: number;
  frames?: number;
  fps?: number;
  /** The link preview, in place of the upright card. */
  og?: boolean;
  tilt?: boolean;
  focus?: [number, number];
  zoom?: number;
  backdrop?: "auto" | "keep" | "lift";
}

export interface Card extends Report {
  bytes: Uint8Array<ArrayBuffer>;
  width: number;
  height: number;
  frames: number;
  warnings: Diagnostic[];
}

export class OpenAgentError extends Error {
  /** A stable name for the cause, such as `wrong-key`. */
  code: string;
  hint: string | null;
  /** Every fault found in the file. */
  diagnostics: Diagnostic[];
}

/** With `strict`, a warning fails too. */
export function validate(persona: Source, options?: Options & { strict?: boolean }): Promise<Validation>;

/** Signs with `key`, or with a new one. A persona that has another key is refused without `rekey`. */
export function mint(persona: Source, options?: Options & { key?: string; rekey?: boolean }): Promise<Minted>;

/** Also takes a copy of a card, an address or the text of a QR code. With `strict`, only an original passes. */
export function verify(personaOrCard: Source, options?: Options & { strict?: boolean; diff?: boolean }): Promise<Verification>;

export function tier(personaOrCard: Source, options?: Options): Promise<Grade>;

export function render(personaOrCard: Source, options?: RenderOptions): Promise<Card>;

export function prompt(personaOrCard: Source, options?: Options): Promise<string>;

export function signedText(persona: Source): Promise<string>;

/** An agent's public key and its signed persona. Send it as JSON. */
export interface Presentation {
  did: string;
  key: string;
  persona?: object;
}

export interface HandshakeOptions extends Options {
  nonce: string;
  signature: string;
  /** Your own name. With it, an answer that was made for anyone else fails. */
  verifier?: string;
  /** The domain of an organisation that must vouch for the agent. It needs `fetch`. */
  requireOrg?: string;
  /** The name of one of the `registries` that must list the agent. */
  requireRegistry?: string;
}

export interface Handshake extends Report {
  did: string;
  /** The id, the name and the role are the signer's own claims. `org` is confirmed. */
  persona: { id: string; name: string; role: string | null; tier: Tier; org: string | null } | null;
  listedBy: string | null;
  reason: string;
}

export interface Receipt {
  receipt: { task: string; result: string; from: string; to: string; at: string; title?: string };
  sigs: object[];
}

export interface Work {
  /** What was asked. A receipt holds only its digest. */
  task: string;
  /** What was delivered. A receipt holds only its digest. */
  result: string;
}

/** A nonce for the other side to sign. */
export function challenge(): Promise<string>;

/** `persona` and `key` are as `mint` gives them. */
export function present(persona: string, options: { key: string }): Promise<Presentation>;

/** The signature to send back. With `verifier`, only the party of that name can use it. */
export function respond(nonce: string, options: { key: string; verifier?: string }): Promise<string>;

/** Throws unless the answer holds. */
export function verifyHandshake(presentation: Presentation, options: HandshakeOptions): Promise<Handshake>;

/** `to` is the other party's did. */
export function signReceipt(options: Work & { key: string; to: string; title?: string; at?: string }): Promise<Receipt>;

/** Throws unless the receipt is for this work. */
export function cosignReceipt(receipt: Receipt, options: Options & Work & { key: string }): Promise<Receipt>;

/** Throws unless both parties signed, and it is for the work given. */
export function verifyReceipt(
  receipt: Receipt,
  options?: Options & Partial<Work>,
): Promise<Report & { signers: string[]; compared: ("task" | "result")[] }>;
