// Measures and draws comments with the browser's own text. Both start from one design, so they agree.

import { brightnessOf, colorOfName, lightened, timeOf, type ChatBox } from "./chat-box.js";
import type { Comment } from "./comment.js";
import { copyOf, Emotes } from "./emotes.js";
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
/** The height of an emote, and the space beside and above a message of a chat box, in ems. */
const EMOTE = 1.25;
const MESSAGE_SIDE = 0.6;
const MESSAGE_TOP = 0.2;

/** In CSS pixels, from the top left of its box. */
interface Design {
  width: number;
  height: number;
  draw(): void;
}

export class Typesetter {
  readonly emotes = new Emotes();
  /** Set while the comments are in a chat box. */
  box: ChatBox | undefined;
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
    const card = (room: number) => this.#card(text, name, comment.paid?.slice(0, 20) ?? "", look, room);
    if (this.box) {
      const room = Math.max(this.box.width - 2 * MESSAGE_SIDE * look.size, 4 * look.size);
      const inner =
        comment.paid === undefined
          ? this.#message(text, name, comment, look, this.box, room)
          : card(room - 2 * CARD_PADDING * SMALL * look.size);
      return this.#inBox(inner, comment, look, this.box);
    }
    if (comment.paid !== undefined) return card(CARD_WIDTH * SMALL * look.size);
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
      this.#rendered.set(comment, isPicture ? copyOf(element, element.width, element.height) : element.textContent);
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

  /** Puts margins round a message or a card, and highlights a gift. */
  #inBox(inner: Design, comment: Comment, look: Look, { width }: ChatBox): Design {
    const height = inner.height + 2 * MESSAGE_TOP * look.size;
    const draw = () => {
      if (comment.gift !== undefined) {
        this.#fill("#fff2", 1, width, height - 2);
        this.#fill(look.color, 1, MESSAGE_TOP * look.size, height - 2);
      }
      this.#context.translate(MESSAGE_SIDE * look.size, MESSAGE_TOP * look.size);
      inner.draw();
    };
    return { width, height, draw };
  }

  #message(text: string, name: string, comment: Comment, look: Look, box: ChatBox, room: number): Design {
    const nameColor = this.#looks.of({ color: comment.nameColor ?? colorOfName(name) }).color;
    const count = (comment.gift ?? 1) > 1 ? ` ×${comment.gift ?? 1}` : "";
    const spans = [
      { text: timeOf(comment, box), color: "#999" },
      { text: name && `${name}: `, color: lightened(nameColor) },
      { text: text.trim().replace(/\s+/g, " ") + count, color: lightened(look.color) },
    ];
    const lines = this.#wrapped(spans.map((span) => span.text).join(""), look, 1, room);
    const draw = () => {
      // Each line takes its characters from the spans in turn.
      const left = spans.map((span) => ({ ...span, length: span.text.length }));
      lines.forEach((line, row) => {
        let x = 0;
        for (const span of left) {
          const part = line.slice(0, span.length);
          [line, span.length] = [line.slice(part.length), span.length - part.length];
          this.#write(part, { ...look, color: span.color }, 1, x, (row + 0.5) * LINE * look.size, box.width);
          x += this.#widthOf(part, look, 1);
        }
      });
    };
    return { width: room, height: lines.length * LINE * look.size, draw };
  }

  #card(text: string, name: string, amount: string, look: Look, room: number): Design {
    const size = look.size * SMALL;
    const [side, line] = [CARD_PADDING * size, (LINE + 0.15) * size];
    const ink = {
      ...look,
      color: brightnessOf(look.color) < 118 ? "#fff" : "#141414",
      outline: { color: "", width: 0 },
    };
    const lines = this.#wrapped(text.trim(), look, SMALL, room).slice(0, MOST_LINES);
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
  #wrapped(text: string, look: Look, scale: number, room: number): string[] {
    const split = (whole: string, granularity: "word" | "grapheme") =>
      Array.from(new Intl.Segmenter(undefined, { granularity }).segment(whole), ({ segment }) => segment);
    const fits = (line: string) => this.#widthOf(line.trimEnd(), look, scale) <= room;
    const lines: string[] = [];
    let line = "";
    // An emote's name stays whole, though it may hold marks at which words end.
    const hasEmote = (part: string) => this.emotes.piecesOf(part).some((piece) => typeof piece !== "string");
    const words = text.split(/(\s)/).flatMap((part) => (hasEmote(part) && fits(part) ? [part] : split(part, "word")));
    for (const piece of words.flatMap((word) => (fits(word) ? [word] : split(word, "grapheme")))) {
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
    return this.emotes.piecesOf(text).reduce((sum, piece) => sum + this.#widthOfPiece(piece, look.size * scale), 0);
  }

  #widthOfPiece(piece: string | OffscreenCanvas, size: number): number {
    return typeof piece === "string"
      ? this.#context.measureText(piece).width
      : (EMOTE * size * piece.width) / piece.height;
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
    const outline = look.outline ?? { color: brightnessOf(look.color) < 48 ? "#fff" : "#000", width: size * OUTLINE };
    // Half the height of a capital or an ideograph is about this far above the baseline.
    const baseline = middle + size * 0.36;
    this.#useFont(look.font(scale));
    Object.assign(context, { strokeStyle: outline.color, lineWidth: outline.width * 2, lineJoin: "round" });
    context.fillStyle = look.color;
    const pieces = this.emotes.piecesOf(text);
    for (const piece of pieces) {
      const width = pieces.length === 1 && typeof piece === "string" ? room : this.#widthOfPiece(piece, size);
      if (typeof piece === "string") {
        if (outline.width > 0) context.strokeText(piece, left, baseline, width);
        context.fillText(piece, left, baseline, width);
      } else {
        context.drawImage(piece, left, middle - (EMOTE * size) / 2, width, EMOTE * size);
      }
      left += width;
    }
  }
}
