// Works out the layout's area, lanes and speed from the options and the container's size.

import type { Layout } from "../../generated/layout.js";
import type { Options } from "./comment.js";
import type { Cover } from "./cover.js";
import { LINE } from "./typesetter.js";

/** In CSS pixels. The controls of Chromium's own player, of Artplayer and of DPlayer are no higher. */
const CONTROLS_HEIGHT = 72;
/** The default margin takes no more than this part of a low container. */
const CONTROLS_SHARE = 1 / 3;
/** In a rush, text shrinks until this many lanes fit, which is 20 pixels each at 720p, but not below so many CSS pixels. */
const MOST_LANES = 36;
const LOWEST_LANE = 14;

export interface Geometry extends Pick<Options, "lines" | "margin"> {
  speed: number;
  /** The size of text that lanes are made for, as it was measured. */
  fontSize: number;
  /** How much larger the container's font has become since then. */
  zoom: number;
}

export function setGeometry(layout: Layout, cover: Cover, { lines, margin, speed, fontSize, zoom }: Geometry): void {
  const { canvas, height } = cover;
  layout.set_size(canvas.width, canvas.height, devicePixelRatio);
  const top = lengthOr(margin?.top, 0);
  const bottom = lengthOr(margin?.bottom, Math.min(CONTROLS_HEIGHT, height * CONTROLS_SHARE));
  layout.set_margins(top / height, bottom / height);

  const laneHeight = fontSize * LINE;
  if (lines && lines > 0) {
    const scale = height / lines / laneHeight;
    layout.set_look(laneHeight, fontSize, scale, speed * scale);
    layout.set_lowest_lane(undefined);
  } else {
    layout.set_look(laneHeight, fontSize, zoom, speed);
    layout.set_lowest_lane(Math.max(height / MOST_LANES, LOWEST_LANE) / zoom);
  }
}

function lengthOr(given: number | undefined, usual: number): number {
  return given !== undefined && Number.isFinite(given) ? Math.max(given, 0) : usual;
}
