// Decodes an MP4 or a QuickTime video with the browser's own decoder, frame by frame.

import { toRgba } from "./yuv.js";

/** @import { Frame } from "./yuv.js" */
/**
 * @typedef {object} Part Some frames in a row. A long video has several parts, so that it fits in memory.
 * @property {number} first The number of its first frame in the video.
 * @property {Uint32Array} widths The width of each frame.
 * @property {(index: number) => Uint8Array} rgba
 * @property {boolean} hasMore
 * @property {boolean} isPictureAlone The video has no sound, subtitles or second track of pictures.
 * @property {string} [fault] Why the frames after these cannot be decoded.
 */

const PART_BYTES = 192 << 20;
/** The same limit as with ffmpeg. */
const MOST_PIXELS = 12_750_000;
/** A decoder holds some frames back to put them in order, and stalls if too many wait to be closed. */
const AHEAD = 8;

/** The track of pictures, with its compressed frames. It ignores edit lists, which could hide frames. @param {Uint8Array} file */
async function demux(file) {
  const { DataStream, Endianness, Log, MP4BoxBuffer, createFile } = await import("./mp4box.js");
  Log.error = () => {};
  const mp4 = createFile();
  mp4.appendBuffer(MP4BoxBuffer.fromArrayBuffer(/** @type {ArrayBuffer} */ (new Uint8Array(file).buffer), 0));
  mp4.flush();
  const { videoTracks, audioTracks, subtitleTracks } = mp4.getInfo();
  const [{ id, codec, track_width, track_height, video }] = videoTracks;
  const samples = mp4.getTrackSamplesInfo(id);
  const entry = /** @type {any} */ (samples[0].description);
  const header = new DataStream(undefined, 0, Endianness.BIG_ENDIAN);
  (entry.avcC ?? entry.hvcC)?.write(header);
  const [codedWidth, codedHeight] = [video?.width ?? track_width, video?.height ?? track_height];
  if (codedWidth * codedHeight > MOST_PIXELS || samples.some((it) => it.description !== entry)) throw new Error("unsupported");
  return {
    // The description is the box without its size and its name.
    config: { codec, codedWidth, codedHeight, description: header.byteLength > 8 ? new Uint8Array(header.buffer, 8) : undefined },
    samples,
    isPictureAlone: videoTracks.length + audioTracks.length + subtitleTracks.length === 1,
  };
}

/** Takes the decoder's own planes, since a canvas would apply the screen's colour settings. @type {(decoded: VideoFrame) => Promise<Frame>} */
async function copyOf(decoded) {
  try {
    const { width, height } = /** @type {DOMRectReadOnly} */ (decoded.visibleRect);
    if (width * height > MOST_PIXELS) throw new Error("too large");
    const { format, colorSpace: { matrix, fullRange } } = decoded;
    const bytes = new Uint8Array(decoded.allocationSize());
    return { bytes, planes: await decoded.copyTo(bytes), width, height, format, matrix, fullRange };
  } finally {
    decoded.close();
  }
}

/** @type {(file: Uint8Array, track: Awaited<ReturnType<typeof demux>>) => AsyncGenerator<Frame>} */
async function* decode(file, { config, samples }) {
  /** @type {Promise<Frame>[]} */
  const ready = [];
  /** @type {DOMException | undefined} */
  let fault;
  const output = (/** @type {VideoFrame} */ frame) => ready[ready.push(copyOf(frame)) - 1].catch(() => {});
  const decoder = new VideoDecoder({ output, error: (cause) => (fault = cause) });
  try {
    decoder.configure(config);
    for (const { is_sync, cts, timescale, offset, size } of samples) {
      const data = file.subarray(offset, offset + size);
      decoder.decode(new EncodedVideoChunk({ type: is_sync ? "key" : "delta", timestamp: Math.round((1e6 * cts) / timescale), data }));
      while (decoder.decodeQueueSize > AHEAD && !fault) await new Promise((later) => setTimeout(later, 1));
      yield* ready.splice(0);
    }
    await decoder.flush();
    yield* ready.splice(0);
  } catch (cause) {
    throw fault ?? cause;
  } finally {
    if (decoder.state !== "closed") decoder.close();
  }
}

/**
 * The parts of a video, in order. There are none for another kind of file, or if this browser cannot decode it.
 * @param {Uint8Array} file
 * @returns {AsyncGenerator<Part, undefined>}
 */
export async function* partsOf(file) {
  if (!globalThis.VideoDecoder || new TextDecoder().decode(file.subarray(4, 8)) !== "ftyp") return;
  const track = await demux(file).catch(() => null);
  if (!track) return;
  let [first, bytes] = [0, 0];
  /** @type {Frame[]} */
  const frames = [];
  /** @type {(held: Frame[], hasMore: boolean, fault?: string) => Part} */
  const part = (held, hasMore, fault) => {
    const widths = Uint32Array.from(held, ({ width }) => width);
    return { first, widths, rgba: (index) => toRgba(held[index]), hasMore, isPictureAlone: track.isPictureAlone, fault };
  };
  try {
    for await (const frame of decode(file, track)) {
      if (!/^(I420|NV12|RGB[AX]|BGR[AX])$/.test(String(frame.format))) return;
      if (bytes > PART_BYTES) {
        yield part(frames, true);
        [first, bytes] = [first + frames.splice(0).length, 0];
      }
      frames.push(frame);
      bytes += frame.bytes.length;
    }
    yield part(frames, false);
  } catch (cause) {
    // Any other error is this browser's limit, and no fault of the file.
    if (cause instanceof DOMException && cause.name === "EncodingError" && first + frames.length > 0) yield part(frames, false, cause.message);
  }
}
