// Holds the comments, and gives each to the layout shortly before it is due. So a long chat is measured as it plays.

import type { Layout } from "../../generated/layout.js";
import type { Comment } from "./comment.js";
import { tidy } from "./tidy.js";
import type { Typesetter } from "./typesetter.js";

const MODES = ["rtl", "ltr", "top", "bottom"];
/** After a seek far into a long chat, measuring takes no more of each frame than this many milliseconds. */
const MEASURING_BUDGET = 12;
/** Live comments beyond this many are forgotten, oldest first. The layout never shows more. */
const LIVE_LIMIT = 20_000;

interface Entry {
  tag: number;
  time: number;
  /** The caller's own object, which may have changed since. */
  given: Comment;
  comment: Comment;
  /** Whether it was added too near its time for the layout to count its repeats ahead. */
  isLate?: boolean;
  size?: { width: number; height: number };
}

export class Timeline {
  readonly #typesetter: Typesetter;
  readonly #scheduled = new Map<number, Entry>();
  readonly #live = new Map<number, Entry>();
  /** Scheduled, and not yet given to the layout. Once sorted, the earliest is last. */
  #waiting: Entry[] = [];
  #isSorted = true;
  #nextTag = 0;
  /** The time of the latest scheduled comment that the layout has. */
  #latestFed = -Infinity;
  /** The layout has been given every comment up to this time that was known by then. */
  #fedUntil = -Infinity;
  /** Live comments from this tag on have not been given to the layout. */
  #firstUnsent = 0;
  /** Comments that had been added before this tag, and were due by this time, are left out. */
  #cleared: { tag: number; time: number } | undefined;

  constructor(typesetter: Typesetter) {
    this.#typesetter = typesetter;
  }

  /** Whether any comment may have yet to appear. */
  hasMoreAfter(time: number): boolean {
    return this.#waiting.length > 0 || this.#live.size > 0 || this.#latestFed >= time;
  }

  /** The comment that was added first, of those that are still held. */
  get first(): Comment | undefined {
    const [entry] = this.#scheduled.size > 0 ? this.#scheduled.values() : this.#live.values();
    return entry?.comment;
  }

  get(tag: number): Entry | undefined {
    return this.#scheduled.get(tag) ?? this.#live.get(tag);
  }

  /** It is kept, so that it shows again after a seek. Its own time counts from `start`, and with none it is `now`. */
  schedule(given: Comment, start: number, now: number): void {
    const comment = tidy(given);
    const entry = {
      tag: this.#nextTag++,
      time: comment.time === undefined ? now : start + comment.time,
      given,
      comment,
    };
    this.#scheduled.set(entry.tag, entry);
    this.#waiting.push(entry);
    this.#isSorted = false;
  }

  send(given: Comment, time: number): void {
    const tag = this.#nextTag++;
    this.#live.set(tag, { tag, time, given, comment: tidy(given) });
    // A hidden tab gets no frames, in which they would be forgotten.
    this.#live.delete(tag - LIVE_LIMIT);
  }

  forgetLive(before: number): void {
    for (const { tag, time, comment } of this.#live.values()) {
      if (time + (comment.duration ?? 0) >= before) break;
      this.#live.delete(tag);
    }
  }

  /** Leaves out the comments that have come due. Call `rewind` after it. */
  setAside(time: number): void {
    this.#cleared = { tag: this.#nextTag, time };
    this.#live.clear();
  }

  /** Returns whether any had been set aside. Call `rewind` if so. */
  bringBack(): boolean {
    const wereSetAside = this.#cleared !== undefined;
    this.#cleared = undefined;
    return wereSetAside;
  }

  forgetSizes(): void {
    for (const entries of [this.#scheduled, this.#live]) for (const entry of entries.values()) entry.size = undefined;
  }

  clear(): void {
    this.#scheduled.clear();
    this.#live.clear();
    this.#waiting = [];
    this.#cleared = undefined;
  }

  /** For a layout that has been cleared: every comment is given to it again. */
  rewind(): void {
    const { tag, time } = this.#cleared ?? { tag: 0, time: 0 };
    this.#waiting = [...this.#scheduled.values()].filter((entry) => entry.tag >= tag || entry.time > time);
    this.#isSorted = false;
    this.#latestFed = this.#fedUntil = -Infinity;
    const [firstLive] = this.#live.keys();
    this.#firstUnsent = firstLive ?? this.#nextTag;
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
      else this.#add(layout, due);
      this.#latestFed = Math.max(this.#latestFed, due.time);
      this.#waiting.pop();
    }
    layout.schedule();
    for (const entry of late) this.#add(layout, entry);
    layout.schedule_live();
    if (!nextDue()) this.#fedUntil = Math.max(this.#fedUntil, horizon);

    for (; this.#firstUnsent < this.#nextTag; this.#firstUnsent++) {
      const entry = this.#live.get(this.#firstUnsent);
      if (entry) this.#add(layout, entry);
    }
    layout.send();
    return !nextDue();
  }

  #add(layout: Layout, entry: Entry): void {
    const { tag, time, comment } = entry;
    const { width, height } = (entry.size ??= this.#typesetter.measure(comment));
    const { mode, duration, paid, gift, positioning: art } = comment;
    layout.add(tag, time, Math.max(MODES.indexOf(mode ?? ""), 0), width, height, comment.own === true);
    // Two pictures may differ though their texts are the same.
    layout.make_repeat_of(comment.render ? `\0${tag}` : (comment.text ?? ""));
    if (duration !== undefined) layout.make_last(duration);
    if (paid !== undefined) layout.make_paid();
    else if (gift !== undefined) layout.make_gift(gift, comment.name ?? "");
    else if (art) {
      const { keyframes, anchor = [0, 0], rotation = 0, yaw = 0 } = art as Partial<typeof art>;
      layout.make_positioned(new Float64Array(keyframes?.flat() ?? []), anchor[0], anchor[1], rotation, yaw);
    }
  }
}
