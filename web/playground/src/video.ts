// Encodes a video with the browser's own encoder. This module is downloaded only when a video is exported.

import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  WebMOutputFormat,
} from "mediabunny";

/** Scrolling art is all edges, and needs more bits than a filmed video does. */
const QUALITY = new Quality({ bitrate: 8e6 });

/** Returns an MP4 file if the browser can encode H.264, and else a WebM file, with its extension. */
export async function encodeVideo(
  frames: AsyncIterable<OffscreenCanvas>,
  { width, height, fps }: { width: number; height: number; fps: number },
): Promise<[file: Blob, extension: string]> {
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], { width, height, quality: QUALITY });
  if (!codec) throw new Error("This browser cannot encode a video. Export a GIF, or use `multiplane render --loop`.");
  const format = codec === "avc" ? new Mp4OutputFormat() : new WebMOutputFormat();
  const output = new Output({ format, target: new BufferTarget() });
  const canvas = new OffscreenCanvas(width, height);
  const source = new CanvasSource(canvas, { codec, quality: QUALITY });
  output.addVideoTrack(source, { frameRate: fps });
  try {
    await output.start();
    let index = 0;
    for await (const frame of frames) {
      canvas.getContext("2d")?.clearRect(0, 0, width, height);
      canvas.getContext("2d")?.drawImage(frame, 0, 0);
      await source.add(index++ / fps, 1 / fps);
    }
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  }
  return [new Blob([output.target.buffer ?? ""], { type: format.mimeType }), format.fileExtension];
}
