// A comment as the package holds it, and how the layout is told of it.

import type { Layout } from "../../generated/layout.js";
import type { Comment } from "./comment.js";
import { hasOwnSize } from "./looks.js";
import type { Typesetter } from "./typesetter.js";

const MODES = ["rtl", "ltr", "top", "bottom"];

export interface Entry {
  /** The number by which the layout knows the comment. Tags count up. */
  tag: number;
  time: number;
  /** The caller's own object, which may have changed since. */
  given: Comment;
  comment: Comment;
  /** Whether the comment was added too near its time for the layout to count its repeats ahead. */
  isLate?: boolean;
  size?: { width: number; height: number };
}

/** Measures the comment, once, and adds it to the layout's batch. */
export function addToLayout(entry: Entry, layout: Layout, typesetter: Typesetter): void {
  const { tag, time, comment } = entry;
  const { width, height } = (entry.size ??= typesetter.measure(comment));
  const { mode, duration, paid, gift, positioning: art } = comment;
  layout.add(tag, time, Math.max(MODES.indexOf(mode ?? ""), 0), width, height, comment.own === true);
  // Two pictures may differ though their texts are the same, so a picture is never folded.
  if (!comment.render) layout.make_repeat_of(comment.text ?? "");
  if (duration !== undefined) layout.make_last(duration);
  if (hasOwnSize(comment)) layout.make_unshrinkable();
  if (paid !== undefined) layout.make_paid();
  else if (gift !== undefined) layout.make_gift(gift, comment.name ?? "");
  else if (art) {
    const { keyframes, anchor = [0, 0], rotation = 0, yaw = 0 } = art as Partial<typeof art>;
    layout.make_positioned(new Float64Array(keyframes?.flat() ?? []), anchor[0], anchor[1], rotation, yaw);
  }
}
