// Every comment that an instance holds, whether it has a time or is live.

import type { Layout } from "../../generated/layout.js";
import type { Comment } from "./comment.js";
import type { Entry } from "./entry.js";
import { LiveComments } from "./live.js";
import type { Looks } from "./looks.js";
import { Sizes } from "./sizes.js";
import { tidy } from "./tidy.js";
import { Timeline } from "./timeline.js";
import type { Typesetter } from "./typesetter.js";

export class Store {
  readonly timeline: Timeline;
  readonly live: LiveComments;
  sizes: Sizes;
  readonly #looks: Looks;
  #nextTag = 0;

  constructor(looks: Looks, typesetter: Typesetter) {
    this.#looks = looks;
    this.timeline = new Timeline(typesetter);
    this.live = new LiveComments(typesetter);
    this.sizes = new Sizes(looks);
  }

  /** The tag that the next comment will get. */
  get nextTag(): number {
    return this.#nextTag;
  }

  get(tag: number): Entry | undefined {
    return this.timeline.get(tag) ?? this.live.get(tag);
  }

  /** The comment is kept, to show again after a seek. Its own time counts from `start`, and with none it is due `now`. */
  schedule(given: Comment, start: number, now: number): void {
    const comment = tidy(given);
    const time = comment.time === undefined ? now : start + comment.time;
    // Repeats of a comment that is said now are yet to be written, so they cannot be counted ahead.
    const isLate = comment.time === undefined ? true : undefined;
    this.timeline.add({ tag: this.#nextTag++, time, given, comment, isLate });
    this.sizes.countScheduled(comment);
  }

  send(given: Comment, time: number): void {
    const comment = tidy(given);
    this.live.add({ tag: this.#nextTag++, time, given, comment });
    this.sizes.countLive(comment);
  }

  /** Call `restart` afterwards. */
  removeBefore(tag: number): void {
    this.timeline.removeBefore(tag);
    this.live.removeBefore(tag);
  }

  /** Takes away the comments that have come due, until `timeline.bringBack`. Call `restart` afterwards. */
  setAside(time: number): void {
    this.timeline.setAside(this.#nextTag, time);
    this.live.removeBefore(this.#nextTag);
  }

  /** Call `restart` afterwards. */
  forgetMeasurements(): void {
    for (const entry of [...this.timeline.entries(), ...this.live.entries()]) entry.size = undefined;
  }

  /** Clears the layout, which is then given every comment again. */
  restart(layout: Layout | undefined): void {
    if (layout) this.live.takeBack(layout);
    layout?.clear();
    this.timeline.rewind();
    this.sizes = new Sizes(this.#looks);
    for (const { comment } of this.timeline.entries()) this.sizes.countScheduled(comment);
    for (const { comment } of this.live.entries()) this.sizes.countLive(comment);
  }
}
