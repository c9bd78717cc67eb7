// The engine's wasm, and the shapes of what it answers.

import start, { FileSet, outline, Playground } from "../../generated/playground.js";
import wasm from "../../generated/playground_bg.wasm";
import { fetchFromSite } from "./site.js";

export { add_layers as addLayers, empty_scene as emptyScene, Playground } from "../../generated/playground.js";

export interface Message {
  /** Its line of the scene, from 1, if it is about the scene. */
  line: number | null;
  text: string;
}

export interface Report {
  error: Message | null;
  warnings: Message[];
  caption: string;
  /** Whether the scene has text, and the engine has not been given the fonts. */
  needsFonts: boolean;
  /** The paths that the scene asked for: among the visitor's files, among the demos', and nowhere. */
  own: string[];
  borrowed: string[];
  missing: string[];
}

export interface Slider {
  panel: "camera" | "layer" | "thing";
  /** The name of the slider's layer or thing, and `null` for the camera's. */
  owner: string | null;
  label: string;
  range: [number, number];
  /** How much more of the track the low values get: 1 is even. */
  skew: number;
  /** Whether the track goes on to infinity after its range. */
  endless: boolean;
  value: number;
}

export interface Layer {
  name: string;
  isVisible: boolean;
  canMove: boolean;
}

/** A weather, a floor, a light, the day or a zone: the `index`th table that is named `table`. */
export interface Thing {
  table: string;
  index: number;
  name: string;
}

/** A change to the scene's structure. A prop has its image's path and height. */
export type Edit =
  | { add: string | { weather: string } | { prop: [string, number] } }
  | { remove: [table: string, index: number] }
  | { show: [layer: string, isVisible: boolean] }
  | { swap: [string, string] };

/** The box by which one copy of a sprite, a light or a zone is dragged. */
export interface Handle {
  key: string;
  kind: string;
  name: string;
  /** In the picture's pixels. */
  edges: [left: number, top: number, right: number, bottom: number];
}

/** What some files are, and the scene that shows them. */
export interface Choice {
  kind: "scene" | "map" | "layers" | "layeredFile" | "comments" | "image";
  /** The file or the folder that is shown. */
  source: string;
  scenePath: string;
  text: string;
  warnings: string[];
  /** Warnings about the layers of a folder. */
  notes: string[];
}

export interface Outline {
  /** From the scene's folder, if the scene is one layer for each image of a folder. */
  layerFolder: string | null;
  commentFiles: string[];
  hasScenery: boolean;
}

export async function startEngine(shakes: boolean): Promise<Playground> {
  await start({ module_or_path: fetchFromSite(wasm) });
  return new Playground(shakes);
}

export function describe({ line, text }: Message): string {
  return line === null ? text : `Line ${line}: ${text}`;
}

export function outlineOf(scene: string): Outline {
  return JSON.parse(outline(scene)) as Outline;
}

export function slidersOf(engine: Playground): Slider[] {
  const revive = (key: string, value: unknown) => (key === "value" ? (value ?? Infinity) : value);
  return JSON.parse(engine.sliders(), revive) as Slider[];
}

type Files = { path: string; bytes?: Uint8Array | undefined }[];

/** Copies the files into the wasm's memory for the time of `use`. */
export function withFiles<T>(files: Files, use: (set: FileSet) => T): T {
  const set = new FileSet();
  try {
    for (const { path, bytes } of files) if (bytes) set.add(path, bytes);
    return use(set);
  } finally {
    set.free();
  }
}

/** Throws if nothing among the files can be opened. */
export function choose(files: Files, hasVideo = false): Choice {
  return JSON.parse(withFiles(files, (set) => set.choose(hasVideo))) as Choice;
}

export function canvasOf(pixels: Uint8Array, width: number): OffscreenCanvas {
  const image = new ImageData(Uint8ClampedArray.from(pixels), width);
  const canvas = new OffscreenCanvas(width, image.height);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

export function pictureOf(engine: Playground, options?: ImageEncodeOptions): Promise<Blob> {
  return canvasOf(engine.picture(), engine.picture_size()[0] ?? 1).convertToBlob(options);
}
