// The plugin for Artplayer 5.

import type { Options } from "./comment.js";
import type Danmaku from "./danmaku.js";

/** The parts of an Artplayer that the plugin uses. */
export interface Artplayer {
  video: HTMLVideoElement;
  template: { $danmuku: HTMLElement; $progress: HTMLElement };
  notice: { show: unknown };
  on(event: "destroy", listener: () => void): unknown;
}

export interface PluginOptions extends Omit<Options, "container" | "media" | "density"> {
  /** A comment file or its address. */
  source?: Blob | string | URL;
  /** In CSS pixels; 22 by default. */
  fontSize?: number;
  /** Whether the density of the comments is drawn along the seek bar. */
  density?: boolean;
}

export function attach(player: Artplayer, given: PluginOptions, create: (options: Options) => Danmaku): Danmaku {
  const { source, fontSize = 22, density, ...options } = given;
  // This is Artplayer's own layer for comments, between its subtitles and its controls.
  const { $danmuku: container, $progress: progress } = player.template;
  container.style.fontSize = `${fontSize}px`;
  const seekBar = progress.querySelector<HTMLElement>(".art-control-progress-inner") ?? progress;
  const danmaku = create({ ...options, container, media: player.video, density: density ? seekBar : undefined });
  player.on("destroy", () => danmaku.destroy());
  if (source !== undefined) {
    danmaku.load(source).catch((error: unknown) => {
      player.notice.show = error instanceof Error ? error.message : String(error);
      console.error(error);
    });
  }
  return danmaku;
}
