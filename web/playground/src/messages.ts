// Messages lie over the picture, which is in sight on every screen. Each topic has at most one.

import { create, find } from "./page.js";

/** `action` is the outcome of the last thing that the visitor did. The others describe the open project. */
export type Topic = "action" | "mistake" | "warnings" | "art" | "fonts" | "storage" | "tabs";

/** In milliseconds. */
const BRIEFLY = 6000;

interface Look {
  isError?: boolean;
  /** Whether the message goes by itself. */
  isBrief?: boolean;
  /** Buttons, by their labels. */
  offers?: Record<string, () => unknown>;
}

/** A dismissed message stays here, so that it does not come back until its text changes. */
const shown = new Map<Topic, { text: string; element: HTMLElement }>();

export function show(topic: Topic, text: string, { isError, isBrief, offers = {} }: Look = {}): void {
  if (topic !== "action" && shown.get(topic)?.text === text) return;
  clear(topic);
  if (!text) return;
  const offer = ([label, action]: [string, () => unknown]) =>
    create("button", { onclick: guarded(() => (clear(topic), action())) }, label);
  const element = create(
    "div",
    { className: isError ? "message error" : "message" },
    create("p", { role: isError ? "alert" : "status" }, text),
    create("button", { className: "dismiss", ariaLabel: "Dismiss", onclick: () => element.remove() }, "×"),
    ...Object.entries(offers).map(offer),
  );
  find("#messages", HTMLElement).prepend(element);
  element.parentElement?.scrollTo(0, 0);
  shown.set(topic, { text, element });
  if (isBrief) setTimeout(() => element.remove(), BRIEFLY);
}

export function clear(...topics: Topic[]): void {
  for (const topic of topics) {
    shown.get(topic)?.element.remove();
    shown.delete(topic);
  }
}

export function textOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A listener whose failure is shown to the visitor. */
export function guarded<T extends unknown[]>(action: (...given: T) => unknown): (...given: T) => void {
  return (...given) => {
    new Promise((resolve) => resolve(action(...given))).catch((error: unknown) => {
      show("action", textOf(error), { isError: true });
    });
  };
}

export function onClick(selector: string, action: () => unknown): void {
  find(selector, HTMLButtonElement).addEventListener("click", guarded(action));
}

let loads = 0;

/** Shows a sign of loading until `work` has ended. */
export async function whileLoading<T>(label: string, work: Promise<T>): Promise<T> {
  const sign = find("#loading", HTMLElement);
  Object.assign(sign, { textContent: label, hidden: false });
  loads++;
  try {
    return await work;
  } finally {
    sign.hidden = --loads === 0;
  }
}
