// Holds the comments that have a time, and gives each to the layout shortly before it is due. So a long chat is
// measured as it plays.

import type { Layout } from "../../generated/layout.js";
import { addToLayout, type Entry } from "./entry.js";
import type { Typesetter } from "./typesetter.js";

/** After a seek far into a long chat, measuring takes no more of each frame than this many milliseconds. */
const MEASURING_BUDGET = 12;

export class Timeline {
  /** Counts up whenever comments are added or removed. */
  revision = 0;
  readonly #typesetter: Typesetter;
  readonly #entries = new Map<number, Entry>();
  /** The comments that have not been given to the layout. Once sorted, the earliest is last. */
  #waiting: Entry[] = [];
  #isSorted = true;
  /** The time of the latest comment that the layout has. */
  #latestFed = -Infinity;
  /** The layout has been given every comment up to this time that was known by then. */
  #fedUntil = -Infinity;
  /** Comments that had been added before this tag, and were due by this time, are left out. */
  #cleared: { tag: number; time: number } | undefined;

  constructor(typesetter: Typesetter) {
    this.#typesetter = typesetter;
  }

  /** Whether any comment has yet to come due. */
  hasMoreAfter(time: number): boolean {
    return this.#waiting.length > 0 || this.#latestFed >= time;
  }

  get(tag: number): Entry | undefined {
    return this.#entries.get(tag);
  }

  entries(): Entry[] {
    return [...this.#entries.values()];
  }

  add(entry: Entry): void {
    this.revision++;
    this.#entries.set(entry.tag, entry);
    this.#waiting.push(entry);
    this.#isSorted = false;
  }

  /** Call `rewind` afterwards. */
  removeBefore(tag: number): void {
    this.revision++;
    for (const other of this.#entries.keys()) if (other < tag) this.#entries.delete(other);
  }

  /** Leaves out the comments before `tag` that are due by `time`. Call `rewind` afterwards. */
  setAside(tag: number, time: number): void {
    this.#cleared = { tag, time };
  }

  /** Returns whether any comments had been set aside. Call `rewind` if so. */
  bringBack(): boolean {
    const wereSetAside = this.#cleared !== undefined;
    this.#cleared = undefined;
    return wereSetAside;
  }

  /** For a layout that has been cleared: every comment is given to it again. */
  rewind(): void {
    const { tag, time } = this.#cleared ?? { tag: 0, time: 0 };
    this.#waiting = this.entries().filter((entry) => entry.tag >= tag || entry.time > time);
    this.#isSorted = false;
    this.#latestFed = this.#fedUntil = -Infinity;
  }

  /** Returns whether the layout now has all that it needs for `time`. */
  feed(layout: Layout, time: number): boolean {
    if (!this.#isSorted) this.#waiting.sort((a, b) => b.time - a.time || b.tag - a.tag);
    this.#isSorted = true;
    const deadline = performance.now() + MEASURING_BUDGET;
    const horizon = time + layout.look_ahead();
    const nextDue = () => [this.#waiting.at(-1)].find((entry) => entry && entry.time <= horizon);
    const late: Entry[] = [];
    for (let due = nextDue(); due && performance.now() < deadline; due = nextDue()) {
      // Its predecessors were laid out without it, and counting it among their repeats now would move them.
      due.isLate ??= due.time <= this.#fedUntil;
      if (due.isLate) late.push(due);
      else addToLayout(due, layout, this.#typesetter);
      this.#latestFed = Math.max(this.#latestFed, due.time);
      this.#waiting.pop();
    }
    layout.schedule();
    for (const entry of late) addToLayout(entry, layout, this.#typesetter);
    layout.schedule_live();
    if (!nextDue()) this.#fedUntil = Math.max(this.#fedUntil, horizon);
    return !nextDue();
  }
}
