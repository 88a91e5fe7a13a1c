// Dropping in a face, and setting its focus, zoom and backdrop.

import { Away, ask } from "./api.js";
import { at, attempt, element, say } from "./page.js";
import { state } from "./state.js";

/** @import { Draft, Edit } from "./api.js" */

const REF = ["face", "ref"];
const FOCUS = ["ext", "openagent-rs", "focus"];
const ZOOM = ["ext", "openagent-rs", "zoom"];
const BACKDROP = ["ext", "openagent-rs", "backdrop"];
/** @type {Record<string, [number, number] | undefined>} */
const STEPS = { ArrowLeft: [-0.05, 0], ArrowRight: [0.05, 0], ArrowUp: [0, -0.05], ArrowDown: [0, 0.05] };

const picker = element("focus", HTMLElement);
const portrait = element("portrait", HTMLImageElement);
const crosshair = element("crosshair", HTMLElement);
const upload = element("upload", HTMLInputElement);
const automatic = element("auto-focus", HTMLButtonElement);
const robot = element("robot", HTMLButtonElement);
const framing = element("framing", HTMLElement);
/** Its value is the zoom's logarithm to base 2, so that each step looks as large as the last. */
const zoom = element("zoom", HTMLInputElement);
const zoomValue = element("zoom-value", HTMLElement);
const backdrop = element("backdrop", HTMLSelectElement);
const hint = element("face-hint", HTMLElement);

/** The focus, if one is set. @type {number[] | null} */
let point = null;
/** Where the face was found, from which the arrow keys start. */
let found = [0.5, 0.5];
/** The digest of the face in the picker. @type {string | null} */
let shownFace = null;
/** With no edits, it only tells of a change here. @type {(...edits: Edit[]) => Promise<void>} */
let onEdit;

/** The dropped pictures that a draft needs, under the names that it knows them by. @param {string} text */
export const picturesNamedIn = (text) => [...state.dropped.values()].filter(({ name }) => text.includes(name)).concat(state.unsent ?? []);

/** The framing belongs to one picture, so it stays only if that is the one. @param {string} ref */
const use = (ref) => ref === at(state.draft?.value, REF) ? onEdit() : onEdit({ path: REF, value: ref }, { path: FOCUS, value: null }, { path: ZOOM, value: null });

/** Makes the last picture dropped the face, or keeps it until the server is back. */
export const sendPicture = () =>
  attempt(async () => {
    const file = state.unsent;
    if (!file) return;
    const { ref, converted } = await ask("face", file).catch((cause) => {
      if (!(cause instanceof Away) && state.unsent === file) state.unsent = null;
      onEdit();
      throw cause instanceof Away ? new Error(`${cause.message} The picture is kept with your draft.`) : cause;
    });
    const bytes = converted ? Uint8Array.from(atob(converted), (c) => c.charCodeAt(0)) : await file.arrayBuffer();
    state.dropped.set(ref, new File([bytes], ref.replace("./", "")));
    if (state.unsent !== file) return;
    state.unsent = null;
    await use(ref);
    if (!state.draft?.card) say("The picture is kept. It goes on the card once the errors are fixed.", "warning");
  });

/** @param {File | undefined} file */
async function take(file) {
  if (!file) return;
  state.unsent = file;
  const own = (state.reading = sendPicture());
  onEdit();
  await own;
  if (state.reading === own) state.reading = null;
  onEdit();
}

/** @param {number[] | null} focus */
function mark(focus) {
  point = focus;
  crosshair.hidden = automatic.hidden = !focus;
  [crosshair.style.left, crosshair.style.top] = (focus ?? found).map((share) => `${share * 100}%`);
}

/** @param {typeof onEdit} listener */
export function watchFace(listener) {
  onEdit = listener;
  /** @param {number[]} place */
  const aim = (...place) => {
    mark(place.map((share) => Math.round(Math.min(1, Math.max(0, share)) * 100) / 100));
    onEdit({ path: FOCUS, value: point });
  };
  /** @param {PointerEvent} event */
  const aimAt = ({ clientX, clientY }) => {
    const box = portrait.getBoundingClientRect();
    aim((clientX - box.left) / box.width, (clientY - box.top) / box.height);
  };
  /** @param {PointerEvent} event */
  const drag = (event) => event.buttons === 1 && event.pointerType !== "touch" && aimAt(event);

  element("choose", HTMLButtonElement).addEventListener("click", () => upload.click());
  upload.addEventListener("change", async () => {
    await take(upload.files?.[0]);
    upload.value = "";
  });
  robot.addEventListener("click", () => use("generated"));
  automatic.addEventListener("click", () => onEdit({ path: FOCUS, value: null }));
  zoom.addEventListener("input", () => {
    const factor = Math.round(2 ** zoom.valueAsNumber * 100) / 100;
    zoomValue.textContent = `${factor}×`;
    onEdit({ path: ZOOM, value: factor === 1 ? null : factor });
  });
  backdrop.addEventListener("change", () => {
    onEdit({ path: BACKDROP, value: backdrop.value === "auto" ? null : backdrop.value });
  });
  // A finger may be scrolling the page, so it sets the focus only by a tap. A scroll cancels the pointer.
  picker.addEventListener("pointerup", (event) => event.pointerType === "touch" && aimAt(event));
  picker.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch") return;
    picker.setPointerCapture(event.pointerId);
    drag(event);
  });
  picker.addEventListener("pointermove", (event) => picker.hasPointerCapture(event.pointerId) && drag(event));
  picker.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    aim(...(point ?? found).map((share, axis) => share + step[axis]));
  });

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.documentElement.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files[0]);
    });
  }
}

/** @param {Draft} draft */
export async function showFace({ text, value, card }) {
  if (!card) return;
  const focus = at(value, FOCUS);
  mark(card.face && Array.isArray(focus) && focus.length === 2 ? focus.map(Number) : null);
  const [factor, choice] = [Number(at(value, ZOOM)) || 1, at(value, BACKDROP)];
  framing.hidden = !card.face;
  zoom.disabled = backdrop.disabled = !card.canZoom;
  // A slider that is being dragged is ahead of the draft.
  if (!zoom.matches(":active")) zoom.valueAsNumber = Math.log2(Math.max(factor, 0.5));
  zoomValue.textContent = `${factor}×`;
  backdrop.value = choice === "keep" || choice === "lift" ? choice : "auto";
  robot.hidden = at(value, REF) === "generated";
  hint.textContent = card.face
    ? "Tap or click the picture to set its focus, or drop in another."
    : "Drop a picture anywhere on this page.";
  if (card.face === shownFace) return;
  shownFace = card.face;
  const { picture, face } = card.face ? await ask("portrait", { text }) : { picture: null, face: null };
  if (card.face !== shownFace) return;
  found = face ?? [0.5, 0.5];
  picker.hidden = !picture;
  if (picture) portrait.src = picture;
}
