// The time that comments follow: the media's, or else the page's own clock.

import type { Layout } from "../../generated/layout.js";

const PLAY_EVENTS = ["play", "playing", "pause", "waiting", "seeked", "ratechange", "loadeddata", "durationchange"];
const SEEK_EVENTS = ["seeking", "emptied"];

export interface PlaybackListener {
  /** The media has started, stopped or changed its rate. */
  onChange(): void;
  onSeek(): void;
  /** Another element has taken the media's place. */
  onReplaced(): void;
}

export class Playback {
  readonly #listener: PlaybackListener;
  readonly #observer = new MutationObserver((changes) => this.#followReplacement(changes));
  #listening = new AbortController();
  #media: HTMLMediaElement | undefined;
  /** The media element that was last put beside ours. */
  #successor: HTMLMediaElement | undefined;
  /** The time of the last frame, if the media has played on from there. */
  #lastFrame: number | undefined;
  #wasSought = false;

  constructor(media: HTMLMediaElement | undefined, listener: PlaybackListener) {
    this.#listener = listener;
    if (media) this.#follow(media);
  }

  get media(): HTMLMediaElement | undefined {
    return this.#media;
  }

  get isPlaying(): boolean {
    const media = this.#media;
    return media !== undefined && !media.paused && !media.seeking && media.readyState >= media.HAVE_FUTURE_DATA;
  }

  /** In seconds. */
  now(): number {
    return this.#media?.currentTime ?? performance.now() / 1000;
  }

  /** Sets the layout's clock for the frame with this time stamp, and returns the clock's time. */
  drive(layout: Layout, stamp: number): number {
    let time = this.now();
    if (this.#wasSought) {
      layout.seek(time);
    } else if (this.#media && this.isPlaying && this.#lastFrame !== undefined) {
      time = layout.follow(time, Math.max(stamp - this.#lastFrame, 0) / 1000, this.#media.playbackRate);
    } else {
      layout.snap_to(time);
    }
    this.#wasSought = false;
    this.#lastFrame = this.isPlaying ? stamp : undefined;
    return time;
  }

  destroy(): void {
    this.#listening.abort();
    this.#observer.disconnect();
  }

  #follow(media: HTMLMediaElement): void {
    this.destroy();
    this.#listening = new AbortController();
    this.#media = media;
    this.#successor = undefined;
    this.#lastFrame = undefined;
    const on = (names: string[], action: () => void) =>
      names.forEach((name) => media.addEventListener(name, action, { signal: this.#listening.signal }));
    // The media may be put into the page only after this, or be moved in it.
    const watchParent = () => media.parentNode && this.#observer.observe(media.parentNode, { childList: true });
    watchParent();
    on(PLAY_EVENTS, () => {
      watchParent();
      this.#listener.onChange();
    });
    on(SEEK_EVENTS, () => {
      this.#wasSought = true;
      this.#listener.onSeek();
    });
  }

  /** To change the quality, a player such as DPlayer loads a second element beside the first, and then removes that. */
  #followReplacement(changes: MutationRecord[]): void {
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      if (node instanceof HTMLMediaElement && node !== this.#media) this.#successor = node;
    }
    if (this.#media?.parentNode || !this.#successor?.parentNode) return;
    this.#follow(this.#successor);
    this.#listener.onReplaced();
  }
}
