// Holds the comments, and gives each to the layout when it comes due. So a long chat is measured as it plays.

import type { Layout } from "../../generated/layout.js";
import type { Comment } from "./comment.js";
import type { Typesetter } from "./typesetter.js";

const MODES = ["rtl", "ltr", "top", "bottom"];
/** After a seek far into a long chat, measuring takes no more of each frame than this many milliseconds. */
const MEASURING_BUDGET = 12;
/** Live comments beyond this many are forgotten, oldest first. The layout never shows more. */
const LIVE_LIMIT = 20_000;

interface Entry {
  tag: number;
  time: number;
  comment: Comment;
}

export class Timeline {
  readonly #typesetter: Typesetter;
  readonly #scheduled = new Map<number, Entry>();
  readonly #live = new Map<number, Entry>();
  /** Scheduled, and not yet given to the layout. Once sorted, the earliest is last. */
  #waiting: Entry[] = [];
  #isSorted = true;
  #nextTag = 0;
  /** Live comments from this tag on have not been given to the layout. */
  #firstUnsent = 0;

  constructor(typesetter: Typesetter) {
    this.#typesetter = typesetter;
  }

  get isEmpty(): boolean {
    return this.#waiting.length === 0 && this.#live.size === 0;
  }

  /** The comment that was added first, of those that are still held. */
  get first(): Comment | undefined {
    const [entry] = this.#scheduled.size > 0 ? this.#scheduled.values() : this.#live.values();
    return entry?.comment;
  }

  get(tag: number): Comment | undefined {
    return (this.#scheduled.get(tag) ?? this.#live.get(tag))?.comment;
  }

  /** It is kept, so that it shows again after a seek. */
  schedule(comment: Comment, time: number): void {
    const entry = { tag: this.#nextTag++, time, comment };
    this.#scheduled.set(entry.tag, entry);
    this.#waiting.push(entry);
    this.#isSorted = false;
  }

  send(comment: Comment, time: number): void {
    const tag = this.#nextTag++;
    this.#live.set(tag, { tag, time, comment });
    // A hidden tab gets no frames, in which they would be forgotten.
    this.#live.delete(tag - LIVE_LIMIT);
  }

  forgetLive(before: number): void {
    for (const { tag, time, comment } of this.#live.values()) {
      if (time + (comment.duration ?? 0) >= before) break;
      this.#live.delete(tag);
    }
  }

  /** Call `rewind` after it. */
  forgetDue(time: number): void {
    for (const entry of this.#scheduled.values()) if (entry.time <= time) this.#scheduled.delete(entry.tag);
    this.#live.clear();
  }

  clear(): void {
    this.#scheduled.clear();
    this.#live.clear();
    this.#waiting = [];
  }

  /** For a layout that has been cleared: every comment is measured and given to it again. */
  rewind(): void {
    this.#waiting = [...this.#scheduled.values()];
    this.#isSorted = false;
    const [firstLive] = this.#live.keys();
    this.#firstUnsent = firstLive ?? this.#nextTag;
  }

  /** Returns whether the layout now has all that are due by `time`. */
  feed(layout: Layout, time: number): boolean {
    if (!this.#isSorted) this.#waiting.sort((a, b) => b.time - a.time || b.tag - a.tag);
    this.#isSorted = true;
    const deadline = performance.now() + MEASURING_BUDGET;
    const nextDue = () => [this.#waiting.at(-1)].find((entry) => entry && entry.time <= time);
    for (let due = nextDue(); due && performance.now() < deadline; due = nextDue()) {
      this.#add(layout, due);
      this.#waiting.pop();
    }
    layout.schedule();

    for (; this.#firstUnsent < this.#nextTag; this.#firstUnsent++) {
      const entry = this.#live.get(this.#firstUnsent);
      if (entry) this.#add(layout, entry);
    }
    layout.send();
    return !nextDue();
  }

  #add(layout: Layout, { tag, time, comment }: Entry): void {
    const { width, height } = this.#typesetter.measure(comment);
    const { mode, duration, paid, gift, positioning: art } = comment;
    layout.add(tag, time, Math.max(MODES.indexOf(mode?.toLowerCase() ?? ""), 0), width, height, comment.own === true);
    if (duration !== undefined) layout.make_last(duration);
    if (paid !== undefined) layout.make_paid();
    else if (gift !== undefined) layout.make_gift(gift, JSON.stringify([comment.name, comment.text]));
    else if (art) layout.make_positioned(new Float64Array(art.keyframes.flat()), ...art.anchor, art.rotation, art.yaw);
  }
}
