// The engine's wasm, and the shapes of what it answers.

import start, { Playground } from "../../generated/playground.js";
import wasm from "../../generated/playground_bg.wasm";

export { is_comment_file as isCommentFile, Playground } from "../../generated/playground.js";

export interface Message {
  /** Its line of the scene, from 1, if it is about the scene. */
  line: number | null;
  text: string;
}

export interface Report {
  error: Message | null;
  warnings: Message[];
  caption: string;
}

export interface Slider {
  /** `null` for the camera's. */
  layer: string | null;
  label: string;
  range: [number, number];
  /** How much more of the track the low values get: 1 is even. */
  skew: number;
  /** `null` is infinity. */
  value: number | null;
}

export async function startEngine(shakes: boolean): Promise<Playground> {
  await start({ module_or_path: new URL(wasm, import.meta.url) });
  return new Playground(shakes);
}

export function describe({ line, text }: Message): string {
  return line === null ? text : `Line ${line}: ${text}`;
}

export function pictureOf(engine: Playground): Promise<Blob> {
  const [width = 1, height = 1] = engine.picture_size();
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(new ImageData(Uint8ClampedArray.from(engine.picture()), width), 0, 0);
  return canvas.convertToBlob();
}
