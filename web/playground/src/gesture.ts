// Turns the mouse, a finger and the keys on a range input into gestures, each with an end.
//
// A phone's own range input jumps to wherever a finger lands, even a finger that goes on to scroll the page. So the
// input's parent takes the pointers, and a finger moves the slider only after it has gone sideways.

/** In CSS pixels. */
const FINGER_SLOP = 8;
const THUMB_WIDTH = 16;

export interface Gestures {
  /** A pointer is this far along a track of this length, in CSS pixels. */
  point(pixel: number, length: number): void;
  /** A key or an assistive device has changed the input's value. */
  step(): void;
  end(): void;
}

export function onGestures(input: HTMLInputElement, parent: HTMLElement, gestures: Gestures): void {
  let pressed: PointerEvent | undefined;
  let isDragging = false;
  let isKeyDown = false;

  const move = (event: PointerEvent) => {
    if (event.pointerId !== pressed?.pointerId) return;
    const sideways = Math.abs(event.clientX - pressed.clientX);
    isDragging ||=
      event.pointerType === "mouse" || sideways > Math.max(FINGER_SLOP, Math.abs(event.clientY - pressed.clientY));
    const { left, width } = input.getBoundingClientRect();
    if (isDragging) gestures.point(event.clientX - left - THUMB_WIDTH / 2, width - THUMB_WIDTH);
  };
  parent.addEventListener("pointerdown", (event) => {
    const isOnReadout = event.clientX > input.getBoundingClientRect().right;
    if (input.disabled || event.button !== 0 || isOnReadout || pressed) return;
    pressed = event;
    parent.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") input.focus({ preventScroll: true });
    move(event);
  });
  parent.addEventListener("pointermove", move);
  parent.addEventListener("mousedown", (event) => event.preventDefault());
  parent.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== pressed?.pointerId) return;
    pressed = undefined;
    isDragging = false;
    gestures.end();
  });

  input.addEventListener("keydown", () => (isKeyDown = true));
  input.addEventListener("input", () => {
    if (pressed) return;
    gestures.step();
    if (!isKeyDown) gestures.end();
  });
  for (const name of ["keyup", "blur"]) {
    input.addEventListener(name, () => {
      if (isKeyDown) gestures.end();
      isKeyDown = false;
    });
  }
}
