// The values that a slider can take, and where each lies on its track.

import type { Slider } from "./engine.js";

const STEPS = 200;
/** In CSS pixels. A pointer this near to a mark gets the mark's value. */
const SNAP_DISTANCE = 4;

export function rounded(value: number): number {
  const size = Math.abs(value);
  return Number(value.toFixed(size < 0.1 ? 3 : size < 10 ? 2 : 1));
}

export class Track {
  /** In ascending order. A position is an index into these. */
  readonly #values: number[];
  readonly #marks: number[];

  /** `written` are the values that the scene had before the slider moved. They can lie outside the slider's range. */
  constructor({ range: [least, most], skew, endless }: Slider, written: number[]) {
    this.#marks = [...written, ...(least < 1 && 1 < most ? [1] : []), ...(endless ? [Infinity] : [])];
    const steps = Array.from({ length: STEPS + 1 }, (_, step) => least + (most - least) * (step / STEPS) ** skew);
    this.#values = [...new Set([...steps.map(rounded), ...this.#marks])].sort((a, b) => a - b);
  }

  get lastPosition(): number {
    return this.#values.length - 1;
  }

  valueAt(position: number): number {
    return this.#values[position] ?? NaN;
  }

  positionOf(value: number): number {
    const position = this.#values.findIndex((own) => own >= value);
    return position < 0 ? this.lastPosition : position;
  }

  /** A track has more positions than pixels, so marks attract the pointer. The ends can always be reached. */
  positionAt(pixel: number, length: number): number {
    if (pixel <= 0 || pixel >= length) return pixel <= 0 ? 0 : this.lastPosition;
    const position = (pixel / length) * this.lastPosition;
    const distance = (mark: number) => (Math.abs(mark - position) / this.lastPosition) * length;
    const [nearest] = this.#marks.map((mark) => this.positionOf(mark)).sort((a, b) => distance(a) - distance(b));
    return nearest !== undefined && distance(nearest) <= SNAP_DISTANCE ? nearest : Math.round(position);
  }
}
