// Chooses the size of text that lanes are made for: the median of the comments' sizes.

import type { Comment } from "./comment.js";
import { hasOwnSize, type Looks } from "./looks.js";

/** Only this many of the latest live comments count. */
const LIVE_SAMPLE = 64;
/** The choice changes only once this share of the comments are all larger, or all smaller, so it does not waver. */
const MAJORITY = 2 / 3;

export class Sizes {
  /** Whether any comment's style gives its size outright. */
  hasOwn = false;
  /** Whether any comment's size comes from the container. */
  hasInherited = false;
  readonly #looks: Looks;
  readonly #scheduled: number[] = [];
  readonly #live: number[] = [];
  #usual: number | undefined;
  #hasChanged = false;

  constructor(looks: Looks) {
    this.#looks = looks;
  }

  /** In CSS pixels. */
  get usual(): number {
    if (this.#hasChanged) this.#choose();
    return this.#usual ?? this.#looks.baseSize;
  }

  countScheduled(comment: Comment): void {
    this.#count(comment, this.#scheduled);
  }

  countLive(comment: Comment): void {
    this.#count(comment, this.#live);
    if (this.#live.length > LIVE_SAMPLE) this.#live.shift();
  }

  #count(comment: Comment, sizes: number[]): void {
    if (comment.positioning) return;
    const isOwn = hasOwnSize(comment);
    if (isOwn) this.hasOwn = true;
    else this.hasInherited = true;
    sizes.push(isOwn ? this.#looks.of(comment.style).size : this.#looks.baseSize);
    this.#hasChanged = true;
  }

  #choose(): void {
    this.#hasChanged = false;
    const sizes = this.#scheduled.concat(this.#live);
    const usual = this.#usual;
    const isMajority = (test: (size: number) => boolean) => sizes.filter(test).length >= sizes.length * MAJORITY;
    if (usual === undefined || isMajority((size) => size < usual) || isMajority((size) => size > usual)) {
      this.#usual = Float64Array.from(sizes).sort()[(sizes.length - 1) >> 1];
    }
  }
}
