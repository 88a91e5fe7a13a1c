// Turns a decoded frame into RGBA, as ffmpeg does for the command line.

/**
 * @typedef {object} Frame
 * @property {Uint8Array} bytes
 * @property {PlaneLayout[]} planes
 * @property {number} width
 * @property {number} height
 * @property {string | null} format I420, NV12, or four bytes a pixel.
 * @property {string | null} matrix
 * @property {boolean | null} fullRange
 */

/** @type {(frame: Frame) => Uint8Array} */
export function toRgba(frame) {
  const rgba = new Uint8ClampedArray(4 * frame.width * frame.height).fill(255);
  (frame.planes.length === 1 ? fromRgb : fromYuv)(frame, rgba);
  return new Uint8Array(rgba.buffer);
}

/** @type {(frame: Frame, rgba: Uint8ClampedArray) => void} */
function fromRgb({ bytes, planes: [{ offset, stride }], width, height, format }, rgba) {
  const red = format?.startsWith("B") ? 2 : 0;
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = offset + y * stride; x < width; x++, from += 4, to += 4) {
      rgba[to] = bytes[from + red];
      rgba[to + 1] = bytes[from + 1];
      rgba[to + 2] = bytes[from + 2 - red];
    }
  }
}

/** @type {(frame: Frame, rgba: Uint8ClampedArray) => void} */
function fromYuv({ bytes, planes: [luma, blue, red], width, height, matrix, fullRange }, rgba) {
  const [kr, kb] = matrix === "bt709" ? [0.2126, 0.0722] : [0.299, 0.114];
  const [black, gain, chroma] = fullRange ? [0, 1, 1] : [16, 255 / 219, 255 / 224];
  const [rv, bu] = [2 * (1 - kr) * chroma, 2 * (1 - kb) * chroma];
  const [gv, gu] = [(rv * kr) / (1 - kr - kb), (bu * kb) / (1 - kr - kb)];
  // NV12 has one plane of colour, in which blue and red take turns.
  const [step, reds] = red ? [1, red] : [2, { offset: blue.offset + 1, stride: blue.stride }];
  for (let y = 0, to = 0; y < height; y++) {
    const [ys, us, vs] = [luma.offset + y * luma.stride, blue.offset + (y >> 1) * blue.stride, reds.offset + (y >> 1) * reds.stride];
    for (let x = 0; x < width; x++, to += 4) {
      const level = (bytes[ys + x] - black) * gain;
      const u = bytes[us + (x >> 1) * step] - 128;
      const v = bytes[vs + (x >> 1) * step] - 128;
      rgba[to] = level + rv * v;
      rgba[to + 1] = level - gu * u - gv * v;
      rgba[to + 2] = level + bu * u;
    }
  }
}
