// The canvas that covers the container, or the video while that fills the screen without the container.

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
  }

  /** Puts the canvas over the media, or over the container's video if there is no media, and measures the canvas. */
  fit(media: HTMLMediaElement | undefined): void {
    // A container has no computed style until it is in the page, which may be later.
    if (getComputedStyle(this.#container).position === "static") {
      this.#oldPosition = this.#container.style.position;
      this.#container.style.position = "relative";
    }
    const video = media ?? this.#container.querySelector("video");
    if (video) this.#stackOn(video);
    const fullScreen = video?.closest(":fullscreen");
    this.#setOverScreen(fullScreen?.contains(this.canvas) === false && this.canvas.isConnected);
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  /** Gives the canvas one pixel for each of the display's. */
  sharpen(): void {
    const [width, height] = [this.width, this.height].map((side) => Math.round(side * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
  }

  destroy(): void {
    this.#observer.disconnect();
    this.canvas.remove();
    if (this.#oldPosition !== undefined) this.#container.style.position = this.#oldPosition;
  }

  /** With the video's z-index, and straight after it in the page, the canvas is over the video and under its controls. */
  #stackOn(video: HTMLElement): void {
    if (!this.#container.contains(video.parentNode)) return;
    let zIndex = "";
    let branch = video;
    for (let part: HTMLElement | null = video; part && part !== this.#container; part = part.parentElement) {
      const style = getComputedStyle(part);
      if (style.position !== "static" && style.zIndex !== "auto") zIndex = style.zIndex;
      branch = part;
    }
    this.canvas.style.zIndex = zIndex;
    // The canvases of several instances may follow one video, and must not keep changing places.
    let next = branch.nextElementSibling;
    while (next instanceof HTMLCanvasElement && next !== this.canvas) next = next.nextElementSibling;
    if (next !== this.canvas) this.#container.insertBefore(this.canvas, next);
  }

  /** Only the top layer shows over an element that is in full screen, and a popover is in that layer. */
  #setOverScreen(isOver: boolean): void {
    if (!("showPopover" in HTMLElement.prototype)) return;
    this.canvas.style.position = isOver ? "fixed" : "absolute";
    this.canvas.popover = isOver ? "manual" : null;
    if (isOver && !this.canvas.matches(":popover-open")) this.canvas.showPopover();
  }
}
