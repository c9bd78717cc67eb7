// Turns a comment's style into what a canvas needs. The browser resolves units, keywords and inheritance.

import type { Comment } from "./comment.js";

/** Lengths are in CSS pixels. */
export interface Look {
  /** The font, at a multiple of its size. */
  font(scale: number): string;
  size: number;
  color: string;
  /** `undefined` gives the usual one, which suits the colour. */
  outline: { color: string; width: number } | undefined;
  background: string;
  border: { color: string; width: number };
  opacity: number;
}

const CSS_KEYS = [
  "font",
  "fontFamily",
  "fontSize",
  "fontStyle",
  "fontWeight",
  "color",
  "background",
  "backgroundColor",
  "border",
  "borderColor",
  "borderStyle",
  "borderWidth",
  "textShadow",
  "opacity",
] as const;
const CANVAS_KEYS = { fillStyle: "color", globalAlpha: "opacity", strokeStyle: "webkitTextStrokeColor" } as const;
const LARGEST_FONT = 400;
const CACHE_LIMIT = 4096;
/** In `font`, a slash starts the line height. */
const RELATIVE_SIZE = /^[^/]*(\d(em|%)|smaller|larger|inherit)/;
/** For a container with no font size. Players set 0 to remove the gap below a video. */
const USUAL_SIZE = 16;
/** A comment takes only the font from the container. A player's shadows and strokes are meant for its own labels. */
const UNSTYLED = "display: none; color: #fff; text-shadow: none; -webkit-text-stroke: initial";

/** Whether a comment's style gives its size outright, and not as a multiple of the container's. */
export function hasOwnSize({ style, positioning }: Comment): boolean {
  const { font, fontSize } = (style ?? {}) as Record<string, unknown>;
  const given = [fontSize, font].find((value) => typeof value === "string" && value !== "");
  return !positioning && typeof given === "string" && !RELATIVE_SIZE.test(given);
}

export class Looks {
  /** The container's font size when comments were measured. Every look is resolved against this size. */
  baseSize = USUAL_SIZE;
  /** The container's present font size over `baseSize`. */
  zoom = 1;
  readonly #container: HTMLElement;
  /** The parent of the probe, which holds the base size. */
  readonly #holder = document.createElement("span");
  /** The probe is never displayed, so nothing that a style names is fetched. */
  readonly #probe = document.createElement("span");
  /** The container's font, all but its size. */
  #face = "";
  readonly #families = new Set<string>();
  readonly #cache = new Map<string, Look>();

  constructor(container: HTMLElement) {
    this.#container = container;
    this.#holder.append(this.#probe);
    container.append(this.#holder);
    this.restart();
  }

  of(style: Comment["style"]): Look {
    const given = (style ?? {}) as Record<string, unknown>;
    const css: Record<string, string> = {};
    const copy = (from: string, to: string) => {
      const value = given[from];
      if (typeof value === "string" || typeof value === "number") css[to] = String(value);
    };
    for (const key of CSS_KEYS) copy(key, key);
    for (const [from, to] of Object.entries(CANVAS_KEYS)) copy(from, to);
    if (css.webkitTextStrokeColor) css.webkitTextStrokeWidth = `${Number(given.lineWidth ?? 1)}px`;

    const key = JSON.stringify(css);
    if (this.#cache.size >= CACHE_LIMIT) this.#cache.clear();
    const look = this.#cache.get(key) ?? this.#resolve(css);
    this.#cache.set(key, look);
    return look;
  }

  #resolve(css: Record<string, string>): Look {
    this.#probe.style.cssText = UNSTYLED;
    Object.assign(this.#probe.style, css);
    const found = getComputedStyle(this.#probe);
    const { fontStyle, fontWeight, fontFamily } = found;
    this.#families.add(fontFamily.toLowerCase());
    const size = Math.min(parseFloat(found.fontSize) || USUAL_SIZE, LARGEST_FONT);
    const stroke = Math.min(parseFloat(found.webkitTextStrokeWidth) || 0, size);
    // Sites outline text with four shadows of one colour.
    const shadow = /^[a-z]+\([^)]*\)/.exec(found.textShadow)?.[0];
    const outline = stroke > 0 ? { color: found.webkitTextStrokeColor, width: stroke / 2 } : undefined;
    return {
      font: (scale) => `${fontStyle} ${fontWeight} ${size * scale}px ${fontFamily || "sans-serif"}`,
      size,
      color: found.color || "#fff",
      outline: outline ?? (shadow ? { color: shadow, width: 1 } : undefined),
      background: found.backgroundColor,
      border: {
        color: found.borderTopColor,
        width: found.borderTopStyle === "none" ? 0 : parseFloat(found.borderTopWidth) || 0,
      },
      opacity: Number(found.opacity || 1),
    };
  }

  /** Whether any look so far has named this font. */
  hasUsed(family: string): boolean {
    const name = family.replaceAll('"', "").toLowerCase();
    return [...this.#families].some((families) => families.includes(name));
  }

  /** Updates `zoom`, and returns whether the container's font has changed in anything but its size. */
  checkContainer(): boolean {
    const { face, size } = this.#containerFont();
    this.zoom = size / this.baseSize;
    return face !== this.#face;
  }

  /** Takes the container's present font as the base. Comments must then be measured again. */
  restart(): void {
    const { face, size } = this.#containerFont();
    this.#face = face;
    this.baseSize = size;
    this.zoom = 1;
    this.#holder.style.cssText = `display: none; font-size: ${size}px`;
    this.#cache.clear();
  }

  destroy(): void {
    this.#holder.remove();
  }

  #containerFont(): { face: string; size: number } {
    const { fontStyle, fontWeight, fontFamily, fontSize } = getComputedStyle(this.#container);
    const size = Math.min(parseFloat(fontSize) || USUAL_SIZE, LARGEST_FONT);
    return { face: `${fontStyle} ${fontWeight} ${fontFamily}`, size };
  }
}
