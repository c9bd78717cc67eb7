// The pictures that comments show in place of certain words.

import type { Options } from "./comment.js";

/** The height at which a picture is kept, in pixels. An emote is only a line high. */
const STORED_HEIGHT = 112;
/** The largest width of an emote, as a multiple of its height. */
const WIDEST = 6;

export class Emotes {
  readonly #pictures = new Map<string, OffscreenCanvas>();

  /** Resolves when every picture has loaded or failed. One that fails stays a word. */
  async load(given: NonNullable<Options["emotes"]>): Promise<void> {
    const loadOne = async ([name, source]: [string, (typeof given)[string]]) => {
      try {
        const picture = typeof source === "string" ? imageAt(source) : source;
        if (picture instanceof HTMLImageElement) await picture.decode();
        const width = Math.ceil(STORED_HEIGHT * Math.min(picture.width / picture.height, WIDEST));
        return [[name, copyOf(picture, width, STORED_HEIGHT)] as const];
      } catch (error) {
        console.warn(`The emote ${name} is shown as its name, since its picture cannot be used:`, error);
        return [];
      }
    };
    // All are added at once, so that a comment is drawn as it was measured.
    const loaded = await Promise.all(Object.entries(given).map(loadOne));
    for (const [name, picture] of loaded.flat()) this.#pictures.set(name, picture);
  }

  /** Splits a text into pictures and the runs of text between them. */
  piecesOf(text: string): (string | OffscreenCanvas)[] {
    if (this.#pictures.size === 0) return [text];
    const tokens = text
      .split(/(\s+)/)
      .flatMap((word) => (this.#pictures.has(word) ? [word] : word.split(/(:[^:]+:|\[[^\]]+\])/)));
    const pieces: (string | OffscreenCanvas)[] = [];
    for (const token of tokens) {
      const enclosed = /^(?::(.+):|\[(.+)\])$/.exec(token);
      const picture = this.#pictures.get(token) ?? this.#pictures.get(enclosed?.[1] ?? enclosed?.[2] ?? "");
      const last = pieces.at(-1);
      if (!picture && typeof last === "string") pieces[pieces.length - 1] = last + token;
      else pieces.push(picture ?? token);
    }
    return pieces;
  }
}

function imageAt(address: string): HTMLImageElement {
  return Object.assign(new Image(), { crossOrigin: "anonymous", src: address });
}

/** The original may change later. It throws for a picture from another origin, which no canvas may be read after. */
export function copyOf(picture: HTMLCanvasElement | HTMLImageElement, width: number, height: number): OffscreenCanvas {
  if ("complete" in picture && !picture.complete) throw new Error("the image has not loaded");
  const copy = new OffscreenCanvas(width, height);
  const context = copy.getContext("2d", { willReadFrequently: true });
  context?.drawImage(picture, 0, 0, width, height);
  context?.getImageData(0, 0, 1, 1);
  return copy;
}
