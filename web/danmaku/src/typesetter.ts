// Measures and draws comments with the browser's own text. Both start from one design, so they agree.

import type { Comment } from "./comment.js";
import type { Look, Looks } from "./looks.js";

/** The height of a line, in ems. */
export const LINE = 1.35;
const OUTLINE = 0.07;
const LONGEST_TEXT = 2000;
const MOST_LINES = 100;
/** The size of the text of a card, a gift or a ×N mark, beside the usual. */
const SMALL = 0.78;
/** In ems of a card's text. */
const CARD_WIDTH = 16;
const CARD_PADDING = 0.55;

/** In CSS pixels, from the top left of its box. */
interface Design {
  width: number;
  height: number;
  draw(): void;
}

export class Typesetter {
  // Pictures are read back at once, which is slow from a canvas on the GPU.
  readonly #context = document
    .createElement("canvas")
    .getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  readonly #looks: Looks;
  readonly #rendered = new WeakMap<Comment, OffscreenCanvas | string | undefined>();
  #font = "";

  constructor(looks: Looks) {
    this.#looks = looks;
  }

  measure(comment: Comment): { width: number; height: number } {
    const { width, height } = this.#design(comment);
    return { width, height };
  }

  /** For when a font has loaded. A context may keep the stand-in until it is given another font. */
  forgetFont(): void {
    this.#useFont("1px serif");
  }

  /** The comment at `scale`, with a clear pixel all round. `markWidth` at its right is for the count of repeats. */
  paint(comment: Comment, width: number, height: number, scale: number, repeats: number, markWidth: number): ImageData {
    const context = this.#context;
    const canvas = context.canvas;
    if (canvas.width < width + 2 || canvas.height < height + 2) {
      [canvas.width, canvas.height] = [Math.max(canvas.width, width + 2), Math.max(canvas.height, height + 2)];
      this.#font = "";
    }
    context.resetTransform();
    context.clearRect(0, 0, width + 2, height + 2);
    context.setTransform(scale, 0, 0, scale, 1, 1);
    const look = this.#looks.of(comment.style);
    context.globalAlpha = look.opacity;
    this.#design(comment).draw();
    if (repeats > 1) {
      this.#write(`×${repeats}`, look, SMALL, (width - markWidth) / scale, height / scale / 2, markWidth / scale);
    }
    // Stacked accents can reach out of the box, and would then reach another comment.
    context.resetTransform();
    for (const x of [0, width + 1]) context.clearRect(x, 0, 1, height + 2);
    for (const y of [0, height + 1]) context.clearRect(0, y, width + 2, 1);
    return context.getImageData(0, 0, width + 2, height + 2);
  }

  #design(comment: Comment): Design {
    const rendered = this.#render(comment);
    if (typeof rendered === "object") {
      const { width, height } = rendered;
      return { width, height, draw: () => this.#context.drawImage(rendered, 0, 0) };
    }
    const text = (rendered ?? comment.text ?? "").slice(0, LONGEST_TEXT);
    const look = this.#looks.of(comment.style);
    const name = (comment.name ?? "").slice(0, 40);
    if (comment.paid !== undefined) return this.#card(text, name, comment.paid.slice(0, 20), look);
    if (comment.gift !== undefined) return this.#lines([name ? `${name}: ${text}` : text], look, SMALL, LINE);
    const lines = text.replace(/[\r\n]+$/, "").split(/\r\n?|\n/, MOST_LINES);
    if (!comment.positioning) return this.#lines(lines, look, 1, LINE);
    return this.#lines(
      lines,
      comment.positioning.outlined ? look : { ...look, outline: { color: "", width: 0 } },
      1,
      1,
    );
  }

  /** A `render` that throws, or a picture that cannot be read, costs only its own comment. */
  #render(comment: Comment): OffscreenCanvas | string | undefined {
    if (!comment.render || this.#rendered.has(comment)) return this.#rendered.get(comment);
    this.#rendered.set(comment, undefined);
    try {
      const element = comment.render();
      const isPicture = element instanceof HTMLCanvasElement || element instanceof HTMLImageElement;
      this.#rendered.set(comment, isPicture ? copyOf(element) : element.textContent);
    } catch (error) {
      console.warn("A comment is shown as its text, since what it renders cannot be used:", error);
    }
    return this.#rendered.get(comment);
  }

  #lines(lines: string[], look: Look, scale: number, spacing: number): Design {
    const size = look.size * scale;
    const { border, background } = look;
    const side = (look.outline?.width ?? size * OUTLINE) + border.width + size * 0.1;
    const longest = Math.max(...lines.map((line) => this.#widthOf(line, look, scale)));
    const margin = ((LINE - spacing) * size) / 2;
    const [width, height] = [longest + 2 * side, lines.length * spacing * size + 2 * margin];
    const draw = () => {
      this.#fill(background, 0, width, height);
      lines.forEach((line, row) =>
        this.#write(line, look, scale, side, margin + (row + 0.5) * spacing * size, longest),
      );
      if (border.width === 0) return;
      Object.assign(this.#context, { strokeStyle: border.color, lineWidth: border.width });
      this.#context.strokeRect(border.width / 2, border.width / 2, width - border.width, height - border.width);
    };
    return longest > 0 ? { width, height, draw } : { width: 0, height: 0, draw };
  }

  #card(text: string, name: string, amount: string, look: Look): Design {
    const size = look.size * SMALL;
    const [room, side, line] = [CARD_WIDTH * size, CARD_PADDING * size, (LINE + 0.15) * size];
    const ink = { ...look, color: isDark(look.color, 140) ? "#fff" : "#141414", outline: { color: "", width: 0 } };
    const lines = this.#wrapped(text.trim(), look, room).slice(0, MOST_LINES);
    const [width, height] = [room + 2 * side, (lines.length + 1) * line];
    const draw = () => {
      this.#fill(look.color, 0, width, height);
      this.#fill("#0003", 0, width, line);
      const amountWidth = Math.min(this.#widthOf(amount, look, SMALL), room / 2);
      this.#write(name, ink, SMALL, side, line / 2, room - amountWidth - side);
      this.#write(amount, ink, SMALL, side + room - amountWidth, line / 2, amountWidth);
      lines.forEach((words, row) => this.#write(words, ink, SMALL, side, (row + 1.5) * line, room));
    };
    return { width, height, draw };
  }

  /** Breaks lines between words, and inside one only if it is too long for a line. */
  #wrapped(text: string, look: Look, room: number): string[] {
    const split = (whole: string, granularity: "word" | "grapheme") =>
      Array.from(new Intl.Segmenter(undefined, { granularity }).segment(whole), ({ segment }) => segment);
    const fits = (line: string) => this.#widthOf(line.trimEnd(), look, SMALL) <= room;
    const lines: string[] = [];
    let line = "";
    for (const piece of split(text, "word").flatMap((word) => (fits(word) ? [word] : split(word, "grapheme")))) {
      if (piece.endsWith("\n") || !fits(line + piece)) {
        lines.push(line);
        line = piece.trimStart();
      } else {
        line += piece;
      }
    }
    return line ? [...lines, line] : lines;
  }

  #widthOf(text: string, look: Look, scale: number): number {
    this.#useFont(look.font(scale));
    return this.#context.measureText(text).width;
  }

  /** Setting a font is slow, even to the same one. */
  #useFont(font: string): void {
    if (font !== this.#font) this.#context.font = this.#font = font;
  }

  #fill(color: string, top: number, width: number, height: number): void {
    this.#context.fillStyle = color;
    this.#context.fillRect(0, top, width, height);
  }

  #write(text: string, look: Look, scale: number, left: number, middle: number, room: number): void {
    const context = this.#context;
    const size = look.size * scale;
    const outline = look.outline ?? { color: isDark(look.color, 48) ? "#fff" : "#000", width: size * OUTLINE };
    // Half the height of a capital or an ideograph is about this far above the baseline.
    const baseline = middle + size * 0.36;
    this.#useFont(look.font(scale));
    if (outline.width > 0) {
      Object.assign(context, { strokeStyle: outline.color, lineWidth: outline.width * 2, lineJoin: "round" });
      context.strokeText(text, left, baseline, room);
    }
    context.fillStyle = look.color;
    context.fillText(text, left, baseline, room);
  }
}

/** The original may change later. It throws for a picture from another origin, which no canvas may be read after. */
function copyOf(picture: HTMLCanvasElement | HTMLImageElement): OffscreenCanvas {
  if ("complete" in picture && !picture.complete) throw new Error("the image has not loaded");
  const copy = new OffscreenCanvas(picture.width, picture.height);
  const context = copy.getContext("2d", { willReadFrequently: true });
  context?.drawImage(picture, 0, 0, copy.width, copy.height);
  context?.getImageData(0, 0, 1, 1);
  return copy;
}

/** For a computed colour, which is `rgb(...)` unless it is in a wider space. */
function isDark(color: string, brightness: number): boolean {
  const [red = 255, green = 255, blue = 255] = color.startsWith("rgb")
    ? (color.match(/[\d.]+/g) ?? []).map(Number)
    : [];
  return 0.299 * red + 0.587 * green + 0.114 * blue < brightness;
}
