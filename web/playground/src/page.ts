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

export const mayMove = !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Resolves to the answer that the visitor chose, or to `undefined` for Cancel. */
export function ask<Answer extends string>(question: string, ...answers: Answer[]): Promise<Answer | undefined> {
  const buttons = answers.map((value, index) => create("button", { value, className: index ? "" : "main" }, value));
  const cancel = create("button", { autofocus: true }, "Cancel");
  const form = create("form", { method: "dialog", className: "bar" }, ...buttons, cancel);
  const dialog = create("dialog", { ariaLabel: question }, create("p", {}, question), form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(answers.find((answer) => answer === dialog.returnValue));
    });
  });
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Such as "a.png, b.png, c.png and 4 more". */
export function listOf(names: string[]): string {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
