// What a chat box adds to a comment: its heading, and a colour for its sender's name.

import type { BoxOptions, Comment } from "./comment.js";

export interface ChatBox extends BoxOptions {
  /** The width for which messages are measured, in CSS pixels. */
  width: number;
}

/** A colour that is darker than this, from 0 to 255, is made lighter. A chat box is assumed to be dark. */
const DARKEST = 120;

/** The time that comes before a message, with a space after it, or else nothing. */
export function timeOf({ time }: Comment, box: ChatBox): string {
  if (!box.timestamps || time === undefined) return "";
  const all = Math.floor(Math.abs(time));
  const padded = (part: number) => String(part % 60).padStart(2, "0");
  const [hours, minutes] = [Math.floor(all / 3600), Math.floor(all / 60)];
  return `${time <= -1 ? "-" : ""}${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(all)} `;
}

/** A light colour that is the same for the same name. */
export function colorOfName(name: string): string {
  const sum = Array.from(name).reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0);
  return `hsl(${(sum * 47) % 360} 80% 72%)`;
}

/** A computed colour, mixed with as much white as it needs to be read. */
export function lightened(color: string): string {
  const brightness = brightnessOf(color);
  if (brightness >= DARKEST) return color;
  const white = (DARKEST - brightness) / (255 - brightness);
  return `rgb(${channelsOf(color)
    .map((level) => level + (255 - level) * white)
    .join(" ")})`;
}

/** From 0 to 255, for a computed colour. */
export function brightnessOf(color: string): number {
  const [red, green, blue] = channelsOf(color);
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

/** A computed colour is `rgb(...)`, unless it is in a wider space. Such a colour counts as white. */
function channelsOf(color: string): [number, number, number] {
  const numbers = color.startsWith("rgb") ? (color.match(/[\d.]+/g) ?? []).map(Number) : [];
  const [red = 255, green = 255, blue = 255] = numbers;
  return [red, green, blue];
}
