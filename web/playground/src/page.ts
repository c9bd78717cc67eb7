// Small things that every part of the page needs.

export function find<T extends Element>(selector: string, kind: new () => T): T {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`The page has no ${selector}`);
  return element;
}

export function create<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function say(text: string): void {
  find("#status", HTMLElement).textContent = text;
}

/** Shows a mistake over the picture, or with none, takes the last one away. */
export function showMistake(text = ""): void {
  Object.assign(find("#mistake", HTMLElement), { textContent: text, hidden: !text });
}

/** A listener whose failure is shown to the user. */
export function guarded<T extends unknown[]>(action: (...given: T) => unknown): (...given: T) => void {
  return (...given) => {
    new Promise((resolve) => resolve(action(...given))).catch((error: unknown) => {
      showMistake(error instanceof Error ? error.message : String(error));
    });
  };
}

export function onClick(selector: string, action: () => unknown): void {
  find(selector, HTMLButtonElement).addEventListener("click", guarded(action));
}

/** A button that stays pressed. */
export function toggle(selector: string, isOn: boolean, apply: (isOn: boolean) => void): void {
  const set = (now: boolean) => {
    find(selector, HTMLButtonElement).ariaPressed = String((isOn = now));
    apply(now);
  };
  set(isOn);
  onClick(selector, () => set(!isOn));
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
