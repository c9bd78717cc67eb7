import start, { Layout } from "../../generated/layout.js";
import wasm from "../../generated/layout_bg.wasm";
import { attach, type Artplayer, type PluginOptions } from "./artplayer.js";
import type { Comment, CommentFile, Options } from "./comment.js";
import { Cover } from "./cover.js";
import { Density } from "./density.js";
import { readFile } from "./files.js";
import { watchFonts } from "./fonts.js";
import { setGeometry } from "./geometry.js";
import { streamOf } from "./inlined.js";
import { Looks } from "./looks.js";
import { makePainter } from "./painter.js";
import { Playback } from "./playback.js";
import { Store } from "./store.js";
import { openSurface, type Surface } from "./surface.js";
import { Typesetter } from "./typesetter.js";

export type { PluginOptions } from "./artplayer.js";
export type { BoxOptions, Comment, CommentFile, Options, Positioning } from "./comment.js";

let started: Promise<unknown> | undefined;

/** Scrolling comments over a container, which follow a video or are live. */
export default class Danmaku {
  /** Every method works at once. Comments show from when this resolves. */
  readonly ready: Promise<void>;
  readonly #options: Pick<Options, "lines" | "margin">;
  readonly #playback: Playback;
  readonly #cover: Cover;
  readonly #looks: Looks;
  readonly #typesetter: Typesetter;
  readonly #store: Store;
  readonly #surface: Surface;
  readonly #density: Density | undefined;
  readonly #listening = new AbortController();
  /** `undefined` before the wasm has started, and after `destroy`. */
  #layout: Layout | undefined;
  #speed = 144;
  #isVisible = true;
  #isAwake = false;
  #loads = 0;

  /** A plugin for Artplayer 5. The player's `plugins.multiplane.danmaku` is then the instance. */
  static artplayerPlugin(options: PluginOptions = {}): (player: Artplayer) => { name: string; danmaku: Danmaku } {
    return (player) => ({ name: "multiplane", danmaku: attach(player, options, (all) => new Danmaku(all)) });
  }

  constructor(options: Options) {
    const { container, media, comments, speed = 144, lines, margin, keepAll = false, box, emotes, density } = options;
    this.#options = { lines, margin };
    this.#playback = new Playback(media ?? undefined, {
      onChange: () => this.#wake(),
      onSeek: () => (this.#store.timeline.bringBack() ? this.#layOutAfresh() : this.#wake()),
      onReplaced: () => this.resize(),
    });
    this.#cover = new Cover(container, () => this.resize());
    this.#cover.fit(this.#playback.media);
    this.#looks = new Looks(container);
    this.#typesetter = new Typesetter(this.#looks);
    if (box) this.#typesetter.box = { ...(box === true ? {} : box), width: this.#cover.width };
    this.#density = density && new Density(density);
    this.#store = new Store(this.#looks, this.#typesetter);
    this.#surface = openSurface(this.#cover.canvas, () => {
      this.#layout?.forget_pictures();
      this.#wake();
    });
    this.speed = speed;
    this.#schedule(comments ?? []);
    this.#listen();
    if (emotes) void this.#typesetter.emotes.load(emotes).then(() => this.#isDestroyed || this.#measureAfresh());
    started ??= startWasm();
    this.ready = started.then(() => {
      if (!this.#isDestroyed) this.#layout = new Layout(keepAll, this.#surface.largestAtlas);
      this.#wake();
    });
  }

  /** In CSS pixels a second. Flying comments go on from where they are. A value that is not above 0 is ignored. */
  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    if (Number.isFinite(speed) && speed > 0) this.#speed = speed;
    this.#wake();
  }

  /** Adds a comment at its time in the media. With no media, it shows now. */
  emit(comment: Comment): this {
    if (Object(comment) !== comment) return this;
    if (this.#playback.media) this.#store.schedule(comment, 0, this.#playback.now());
    else this.#store.send(comment, this.#playback.now());
    return this.#wake();
  }

  /**
   * Replaces the comments with those of a file or an address, in any format that Multiplane reads. Comments that are
   * emitted while it loads are kept. With no media, the file plays from now. If it rejects, the old comments stay.
   */
  async load(source: Blob | string | URL): Promise<CommentFile> {
    const load = ++this.#loads;
    const firstKept = this.#store.nextTag;
    const file = await readFile(source);
    if (load === this.#loads && !this.#isDestroyed) {
      this.#store.removeBefore(firstKept);
      this.#schedule(file.comments);
      this.#layOutAfresh();
    }
    return file;
  }

  /** The comment at a point of the window, such as a mouse event's `clientX` and `clientY`. */
  commentAt(x: number, y: number): Comment | undefined {
    const { canvas } = this.#cover;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const [across, down] = [(x - left) / width, (y - top) / height];
    if (!this.#isVisible || !(across >= 0 && across < 1 && down >= 0 && down < 1)) return undefined;
    const tag = this.#layout?.tag_at(across * canvas.width, down * canvas.height);
    return tag === undefined ? undefined : this.#store.get(tag)?.given;
  }

  show(): this {
    return this.#setVisible(true);
  }

  hide(): this {
    return this.#setVisible(false);
  }

  /** Takes away the comments that are showing. Later ones still come, and a seek brings back those of the media. */
  clear(): this {
    this.#store.setAside(this.#playback.now());
    return this.#layOutAfresh();
  }

  /** It follows the container's size by itself. Call this after changing the container's font. */
  resize(): this {
    if (this.#isDestroyed) return this;
    const { width, height } = this.#cover;
    this.#cover.fit(this.#playback.media);
    if (this.#looks.checkContainer()) this.#measureAfresh();
    // An old picture that is stretched to a new size would flash.
    if (width !== this.#cover.width || height !== this.#cover.height) this.#draw(performance.now());
    return this.#wake();
  }

  /** Leaves the page as it was found. */
  destroy(): this {
    this.#listening.abort();
    this.#layout?.free();
    this.#layout = undefined;
    this.#store.removeBefore(this.#store.nextTag);
    this.#layOutAfresh();
    for (const part of [this.#playback, this.#surface, this.#looks, this.#cover, this.#density]) part?.destroy();
    return this;
  }

  get #isDestroyed(): boolean {
    return this.#listening.signal.aborted;
  }

  #listen(): void {
    const { signal } = this.#listening;
    // Zooming the page changes the density of its pixels.
    window.addEventListener("resize", () => this.#wake(), { signal });
    document.addEventListener("fullscreenchange", () => this.resize(), { signal });
    const stopWatching = watchFonts((families) => {
      if (families.some((family) => this.#looks.hasUsed(family))) this.#measureAfresh();
    });
    signal.addEventListener("abort", stopWatching);
  }

  #schedule(comments: Comment[]): void {
    const start = this.#playback.media ? 0 : this.#playback.now();
    for (const comment of comments) if (Object(comment) === comment) this.#store.schedule(comment, start, start);
  }

  #measureAfresh(): void {
    this.#looks.restart();
    this.#typesetter.forgetFont();
    this.#store.forgetMeasurements();
    this.#layOutAfresh();
  }

  #layOutAfresh(): this {
    this.#store.restart(this.#layout);
    return this.#wake();
  }

  #setVisible(isVisible: boolean): this {
    this.#isVisible = isVisible;
    this.#cover.canvas.style.visibility = isVisible ? "" : "hidden";
    return this.#wake();
  }

  /** Frames are asked for only while something moves. */
  #wake(): this {
    if (this.#isAwake || !this.#layout) return this;
    this.#isAwake = true;
    requestAnimationFrame((stamp) => {
      this.#isAwake = false;
      if (this.#draw(stamp)) this.#wake();
    });
    return this;
  }

  /** Returns whether the next frame may differ. */
  #draw(stamp: number): boolean {
    const layout = this.#layout;
    const times = () => this.#store.timeline.entries().map((entry) => entry.time);
    this.#density?.update(this.#playback.media?.duration ?? NaN, this.#store.timeline.revision, times);
    if (!layout || !this.#isVisible || this.#cover.width === 0 || this.#cover.height === 0) return false;
    this.#cover.sharpen();
    this.#setGeometry(layout);

    const { timeline, live } = this.#store;
    const time = this.#playback.drive(layout, stamp);
    const hasAll = timeline.feed(layout, time);
    live.feed(layout);
    layout.draw(makePainter(this.#surface, this.#typesetter, this.#store));
    live.forgetFinished(layout);

    if (!hasAll) return true;
    if (this.#playback.media) return this.#playback.isPlaying;
    return layout.is_moving() || timeline.hasMoreAfter(time);
  }

  #setGeometry(layout: Layout): void {
    const { box } = this.#typesetter;
    if (box) {
      const { canvas, width } = this.#cover;
      if (box.width !== width || this.#looks.zoom !== 1) {
        box.width = width;
        this.#measureAfresh();
      }
      layout.set_size(canvas.width, canvas.height, devicePixelRatio);
      layout.set_box(width, this.#looks.baseSize, box.fadeAfter);
      return;
    }
    // A change of the container's font size scales the whole layout, which must not scale a size that was given.
    const { hasOwn, hasInherited } = this.#store.sizes;
    if (this.#looks.zoom !== 1 && hasOwn && hasInherited) this.#measureAfresh();
    const zoom = hasOwn ? 1 : this.#looks.zoom;
    setGeometry(layout, this.#cover, { ...this.#options, speed: this.#speed, fontSize: this.#store.sizes.usual, zoom });
  }
}

function startWasm(): Promise<unknown> {
  return start({
    module_or_path: new Response(streamOf(wasm).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
  });
}
