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

export class Looks {
  /** It is never displayed, so nothing that a style names is fetched. */
  readonly #probe = document.createElement("span");
  readonly #families = new Set<string>();
  readonly #cache = new Map<string, Look>();

  constructor(container: HTMLElement) {
    this.#probe.style.display = "none";
    container.append(this.#probe);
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
    if (this.#cache.size >= CACHE_LIMIT) this.forget();
    const look = this.#cache.get(key) ?? this.#resolve(css);
    this.#cache.set(key, look);
    return look;
  }

  #resolve(css: Record<string, string>): Look {
    this.#probe.style.cssText = "display: none; color: #fff";
    Object.assign(this.#probe.style, css);
    const found = getComputedStyle(this.#probe);
    const { fontStyle, fontWeight, fontFamily } = found;
    this.#families.add(fontFamily.toLowerCase());
    const size = Math.min(parseFloat(found.fontSize) || 16, LARGEST_FONT);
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

  /** For when the container's font may have changed. */
  forget(): void {
    this.#cache.clear();
  }

  destroy(): void {
    this.#probe.remove();
  }
}
