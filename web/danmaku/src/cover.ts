// The canvas that covers the container, or the video while that alone fills the screen.

const STYLE = `position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none;
  margin: 0; padding: 0; border: 0; overflow: hidden; background: none`;

export class Cover {
  readonly canvas = document.createElement("canvas");
  /** In CSS pixels. Asking the canvas on every frame would make the browser lay the page out. */
  width = 0;
  height = 0;
  readonly #container: HTMLElement;
  readonly #observer: ResizeObserver;
  /** What the container had, if it has been changed. */
  #oldPosition: string | undefined;

  constructor(container: HTMLElement, onResize: () => void) {
    this.#container = container;
    this.canvas.style.cssText = STYLE;
    this.canvas.ariaHidden = "true";
    container.append(this.canvas);
    this.#observer = new ResizeObserver(onResize);
    this.#observer.observe(this.canvas);
    this.measure();
  }

  measure(): void {
    // A container has no computed style until it is in the page, which may be later.
    if (getComputedStyle(this.#container).position === "static") {
      this.#oldPosition = this.#container.style.position;
      this.#container.style.position = "relative";
    }
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  /** Gives the canvas one pixel for each of the display's. */
  sharpen(): void {
    const [width, height] = [this.width, this.height].map((side) => Math.round(side * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
  }

  /** Only the top layer shows over a video that is in full screen, and a popover is in it. */
  setOverScreen(isOver: boolean): void {
    if (!("showPopover" in HTMLElement.prototype)) return;
    this.canvas.style.position = isOver ? "fixed" : "absolute";
    this.canvas.popover = isOver ? "manual" : null;
    if (isOver) this.canvas.showPopover();
  }

  destroy(): void {
    this.#observer.disconnect();
    this.canvas.remove();
    if (this.#oldPosition !== undefined) this.#container.style.position = this.#oldPosition;
  }
}
