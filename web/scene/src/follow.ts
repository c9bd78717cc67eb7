// Where the page's scrolling or the pointer puts the camera.

/** A position from -1 to 1 on each axis, with y down. */
export type Lean = [number, number];

/** In seconds. */
const POINTER_HALF_LIFE = 0.12;

let pointer: PointerEvent | undefined;
addEventListener("pointermove", (event) => (pointer = event), { passive: true });

const withinOne = (value: number) => Math.max(-1, Math.min(value, 1)) || 0;

/** The camera goes down as the element crosses the window, over as much of that crossing as the page allows. */
export function leanByScroll({ top, bottom }: DOMRect): Lean {
  const first = Math.max(0, scrollY + top - innerHeight);
  const last = Math.min(document.documentElement.scrollHeight - innerHeight, scrollY + bottom);
  return [0, last > first ? withinOne((2 * (scrollY - first)) / (last - first) - 1) : 0];
}

/** Eases from `last` toward the pointer's place in the element. */
export function leanByPointer({ x, y, width, height }: DOMRect, last: Lean, seconds: number): Lean {
  if (!pointer) return last;
  const share = 1 - 0.5 ** (seconds / POINTER_HALF_LIFE);
  const toward = (from: number, fraction: number) => from + (withinOne(2 * fraction - 1) - from) * share;
  return [toward(last[0], (pointer.clientX - x) / width), toward(last[1], (pointer.clientY - y) / height)];
}
