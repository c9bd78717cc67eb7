// Holds live comments for as long as the layout shows them or has them waiting.

import type { Layout } from "../../generated/layout.js";
import { addToLayout, type Entry } from "./entry.js";
import type { Typesetter } from "./typesetter.js";

/** A hidden tab gets no frames in which to send comments, so only this many of the latest are kept. */
const UNSENT_LIMIT = 20_000;

/** A chat box keeps this many of the latest messages, which is more than can show or queue in it. */
const KEPT_IN_BOX = 10_000;

interface LiveEntry extends Entry {
  /** The count that the comment's ×N mark had reached, if the comment is being sent again. */
  repeats?: number;
}

export class LiveComments {
  readonly #typesetter: Typesetter;
  #unsent = new Map<number, LiveEntry>();
  #sent = new Map<number, LiveEntry>();

  constructor(typesetter: Typesetter) {
    this.#typesetter = typesetter;
  }

  get(tag: number): Entry | undefined {
    return this.#sent.get(tag);
  }

  entries(): Entry[] {
    return [...this.#sent.values(), ...this.#unsent.values()];
  }

  add(entry: Entry): void {
    this.#unsent.set(entry.tag, entry);
    this.#unsent.delete(entry.tag - UNSENT_LIMIT);
  }

  removeBefore(tag: number): void {
    for (const entries of [this.#sent, this.#unsent]) {
      for (const other of entries.keys()) if (other < tag) entries.delete(other);
    }
  }

  feed(layout: Layout): void {
    for (const { repeats, ...entry } of this.#unsent.values()) {
      if (repeats !== undefined && entry.comment.gift !== undefined) {
        addToLayout({ ...entry, comment: { ...entry.comment, gift: repeats } }, layout, this.#typesetter);
      } else {
        for (let count = 0; count < (repeats ?? 1); count++) addToLayout(entry, layout, this.#typesetter);
      }
      this.#sent.set(entry.tag, entry);
    }
    this.#unsent.clear();
    layout.send();
  }

  /** A card can queue for minutes, so only the layout knows which comments have finished. */
  forgetFinished(layout: Layout): void {
    if (this.#sent.size <= 2 * (this.#typesetter.box ? KEPT_IN_BOX : layout.unfinished_count())) return;
    this.#sent = new Map(this.#unfinished(layout).map((entry) => [entry.tag, entry]));
  }

  /** For a layout that is about to be cleared. Each unfinished comment will be sent again, from when it set out. */
  takeBack(layout: Layout): void {
    const again = this.#unfinished(layout).sort((a, b) => a.time - b.time);
    this.#unsent = new Map([...again, ...this.#unsent.values()].map((entry) => [entry.tag, entry]));
    this.#sent.clear();
  }

  #unfinished(layout: Layout): LiveEntry[] {
    if (this.#typesetter.box) return [...this.#sent.values()].slice(-KEPT_IN_BOX);
    const numbers = layout.unfinished();
    const entries: LiveEntry[] = [];
    for (let index = 0; index < numbers.length; index += 3) {
      const [tag = -1, time = 0, repeats] = numbers.subarray(index, index + 3);
      const entry = this.#sent.get(tag);
      if (entry) entries.push({ ...entry, time, repeats });
    }
    return entries;
  }
}
