// The boxes over the picture by which props, lights and zones are dragged, or moved with the arrow keys.

import type { Handle, Playground } from "./engine.js";
import { guarded } from "./messages.js";
import { create, find } from "./page.js";
import type { Workbench } from "./workbench.js";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** How far an arrow key moves a thing, in the picture's pixels. */
const KEY_STEP = 8;

export class Handles {
  isShown = false;
  readonly #parent = find("#handles", HTMLElement);
  readonly #engine: Playground;
  readonly #workbench: Workbench;
  readonly #boxes = new Map<string, HTMLElement>();
  /** The pointer's last event, while the pointer drags a handle that it has moved. */
  #pointer: PointerEvent | undefined;
  #isHeld = false;

  constructor(engine: Playground, workbench: Workbench) {
    this.#engine = engine;
    this.#workbench = workbench;
    const parent = this.#parent;
    parent.addEventListener("pointermove", (event) => this.#isHeld && (this.#pointer = event));
    parent.addEventListener(
      "lostpointercapture",
      guarded(() => this.#release()),
    );
  }

  /** Call this for every frame. The camera moves on during a drag, and the thing stays under the pointer. */
  update(): void {
    this.#parent.hidden = !this.isShown;
    if (!this.isShown) return;
    if (this.#pointer) this.#engine.drag_to(...this.#pixelOf(this.#pointer));
    const handles = this.#workbench.isInStep ? (JSON.parse(this.#engine.handles()) as Handle[]) : [];
    const scale = 1 / this.#pixelsPerCssPixel();
    const gone = new Set(this.#boxes.keys());
    handles.forEach((handle, zIndex) => {
      const [left, top, right, bottom] = handle.edges;
      const lengths = Object.entries({ left, top, width: right - left, height: bottom - top });
      const box = this.#boxes.get(handle.key) ?? this.#addBox(handle.key);
      const { kind, name } = handle;
      Object.assign(box, { className: `handle ${kind}`, title: name, ariaLabel: `Move ${name}` });
      Object.assign(box.style, { zIndex }, Object.fromEntries(lengths.map(([side, at]) => [side, `${at * scale}px`])));
      gone.delete(handle.key);
    });
    for (const key of gone) {
      this.#boxes.get(key)?.remove();
      this.#boxes.delete(key);
    }
  }

  #addBox(key: string): HTMLElement {
    const onpointerdown = (event: PointerEvent) => {
      if (event.button !== 0 || this.#isHeld) return;
      this.#isHeld = true;
      this.#parent.setPointerCapture(event.pointerId);
      this.#engine.grab(key, ...this.#pixelOf(event));
    };
    const onkeydown = guarded(async (event: KeyboardEvent) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      this.#engine.grab(key, 0, 0);
      this.#engine.drag_to(arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
      await this.#workbench.change(this.#engine.release());
    });
    const box = this.#parent.appendChild(create("button", { onpointerdown, onkeydown }));
    this.#boxes.set(key, box);
    return box;
  }

  async #release(): Promise<void> {
    const pointer = this.#pointer;
    this.#isHeld = false;
    this.#pointer = undefined;
    if (pointer) this.#engine.drag_to(...this.#pixelOf(pointer));
    const text = this.#engine.release();
    if (pointer && this.#workbench.isInStep) await this.#workbench.change(text);
  }

  #pixelsPerCssPixel(): number {
    return (this.#engine.picture_size()[0] ?? 1) / this.#parent.clientWidth;
  }

  #pixelOf({ clientX, clientY }: PointerEvent): [number, number] {
    const { x, y } = this.#parent.getBoundingClientRect();
    return [(clientX - x) * this.#pixelsPerCssPixel(), (clientY - y) * this.#pixelsPerCssPixel()];
  }
}
