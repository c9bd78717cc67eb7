// Draws how many comments each stretch of the media has, along the top of a player's seek bar.

const BARS = 200;
const HEIGHT = 28;
const STYLE = `position: absolute; left: 0; bottom: 100%; width: 100%; height: ${HEIGHT}px; pointer-events: none`;
const COLOR = "rgb(255 255 255 / 45%)";

export class Density {
  readonly #canvas = Object.assign(document.createElement("canvas"), { width: 4 * BARS, height: 2 * HEIGHT });
  readonly #seekBar: HTMLElement;
  readonly #oldPosition: string;
  /** What the canvas was last drawn for. */
  #drawn = "";

  constructor(seekBar: HTMLElement) {
    this.#seekBar = seekBar;
    this.#oldPosition = seekBar.style.position;
    if (getComputedStyle(seekBar).position === "static") seekBar.style.position = "relative";
    this.#canvas.style.cssText = STYLE;
    this.#canvas.ariaHidden = "true";
    seekBar.append(this.#canvas);
  }

  /** Draws again if the media's `duration` or the comments' `revision` has changed. Only then is `times` called. */
  update(duration: number, revision: number, times: () => number[]): void {
    if (this.#drawn === `${duration} ${revision}`) return;
    this.#drawn = `${duration} ${revision}`;
    const counts = new Array<number>(BARS).fill(0);
    for (const time of Number.isFinite(duration) ? times() : []) {
      const bar = Math.floor((time / duration) * BARS);
      if (bar >= 0 && bar < BARS) counts[bar] = (counts[bar] ?? 0) + 1;
    }
    const { width, height } = this.#canvas;
    const highest = Math.max(...counts, 1);
    const context = this.#canvas.getContext("2d") as CanvasRenderingContext2D;
    context.clearRect(0, 0, width, height);
    context.fillStyle = COLOR;
    // The square root lets quiet stretches show beside a rush.
    counts.forEach((count, bar) =>
      context.fillRect((bar * width) / BARS, height, width / BARS, -height * Math.sqrt(count / highest)),
    );
  }

  destroy(): void {
    this.#canvas.remove();
    this.#seekBar.style.position = this.#oldPosition;
  }
}
