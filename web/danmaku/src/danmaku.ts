import start, { Layout } from "../../generated/layout.js";
import wasm from "../../generated/layout_bg.wasm";
import type { Comment, CommentFile, Options } from "./comment.js";
import { Cover } from "./cover.js";
import { readFile } from "./files.js";
import { streamOf } from "./inlined.js";
import { Looks } from "./looks.js";
import { openSurface, type Surface } from "./surface.js";
import { Timeline } from "./timeline.js";
import { LINE, Typesetter } from "./typesetter.js";

export type { Comment, CommentFile, Options, Positioning } from "./comment.js";

const MEDIA_EVENTS = ["play", "playing", "pause", "waiting", "seeked", "ratechange", "loadeddata"];
/** How much longer than usual a live comment may last, in seconds: it can wait for room, or be a card. */
const LIVE_MARGIN = 30;
/** In a rush, text shrinks until this many lanes fit, which is 20 pixels each at 720p, but not below so many CSS pixels. */
const MOST_LANES = 36;
const LOWEST_LANE = 14;

let started: Promise<unknown> | undefined;

/** Scrolling comments over a container, which follow a video or are live. */
export default class Danmaku {
  /** Every method works at once. Comments show from when this resolves. */
  readonly ready: Promise<void>;
  readonly #media: HTMLMediaElement | undefined;
  readonly #lines: number | undefined;
  readonly #cover: Cover;
  readonly #looks: Looks;
  readonly #typesetter: Typesetter;
  readonly #timeline: Timeline;
  readonly #surface: Surface;
  readonly #listening = new AbortController();
  /** `undefined` before the wasm has started, and after `destroy`. */
  #layout: Layout | undefined;
  /** The size of the text that a lane is made for. */
  #fontSize: number | undefined;
  #speed = 144;
  #isVisible = true;
  /** The time of the last frame, if the video has played on from there. */
  #lastFrame: number | undefined;
  #isAwake = false;
  #loads = 0;

  constructor({ container, media, comments, speed = 144, lines, keepAll = false }: Options) {
    this.#media = media ?? undefined;
    this.#lines = lines;
    this.#cover = new Cover(container, () => this.resize());
    this.#looks = new Looks(container);
    this.#typesetter = new Typesetter(this.#looks);
    this.#timeline = new Timeline(this.#typesetter);
    this.#surface = openSurface(this.#cover.canvas, () => {
      this.#layout?.forget_pictures();
      this.#wake();
    });
    this.speed = speed;
    this.#replace(comments ?? []);
    this.#listen();
    started ??= startWasm();
    this.ready = started.then(() => {
      if (!this.#listening.signal.aborted) this.#layout = new Layout(keepAll, this.#surface.largestAtlas);
      this.#wake();
    });
  }

  /** In CSS pixels a second. A value that is not above 0 is ignored. */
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
    if (this.#media) this.#timeline.schedule(comment, 0, this.#now());
    else this.#timeline.send(comment, this.#now());
    return this.#wake();
  }

  /**
   * Replaces the comments with those of a file or an address, in any format that Multiplane reads. With no media, they
   * play from now. If it rejects, the old comments stay.
   */
  async load(source: Blob | string | URL): Promise<CommentFile> {
    const load = ++this.#loads;
    const file = await readFile(source);
    if (load === this.#loads) this.#replace(file.comments);
    return file;
  }

  /** The comment at a point of the window, such as a mouse event's `clientX` and `clientY`. */
  commentAt(x: number, y: number): Comment | undefined {
    const { canvas } = this.#cover;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const [across, down] = [(x - left) / width, (y - top) / height];
    if (!this.#isVisible || !(across >= 0 && across < 1 && down >= 0 && down < 1)) return undefined;
    const tag = this.#layout?.tag_at(across * canvas.width, down * canvas.height);
    return tag === undefined ? undefined : this.#timeline.get(tag)?.given;
  }

  show(): this {
    return this.#setVisible(true);
  }

  hide(): this {
    return this.#setVisible(false);
  }

  /** Takes away the comments that are showing. Later ones still come, and a seek brings back those of the media. */
  clear(): this {
    this.#timeline.setAside(this.#now());
    this.#layOutAfresh();
    return this;
  }

  /** It follows the container's size by itself. Call this after changing the container's font. */
  resize(): this {
    const { width, height } = this.#cover;
    const font = this.#looks.of(undefined).font(1);
    this.#cover.measure();
    this.#looks.forget();
    if (font !== this.#looks.of(undefined).font(1)) this.#measureAfresh();
    // An old picture that is stretched to a new size would flash.
    if (width !== this.#cover.width || height !== this.#cover.height) this.#draw(performance.now());
    return this.#wake();
  }

  /** Leaves the page as it was found. */
  destroy(): this {
    this.#listening.abort();
    this.#layout?.free();
    this.#layout = undefined;
    this.#timeline.clear();
    for (const part of [this.#surface, this.#looks, this.#cover]) part.destroy();
    return this;
  }

  #listen(): void {
    const on = (target: EventTarget | undefined, name: string, action: (event: Event) => unknown) =>
      target?.addEventListener(name, action, { signal: this.#listening.signal });
    for (const name of MEDIA_EVENTS) on(this.#media, name, () => this.#wake());
    for (const name of ["seeking", "emptied"]) {
      on(this.#media, name, () => {
        this.#lastFrame = undefined;
        if (this.#timeline.bringBack()) this.#layOutAfresh();
        this.#wake();
      });
    }
    // Zooming the page changes the density of its pixels.
    on(window, "resize", () => this.#wake());
    on(document.fonts, "loadingdone", (event) => {
      const { fontfaces } = event as FontFaceSetLoadEvent;
      if (fontfaces.some(({ family }) => this.#looks.hasUsed(family))) this.#measureAfresh();
    });
    on(document, "fullscreenchange", () => this.#cover.setOverScreen(this.#media?.matches(":fullscreen") ?? false));
  }

  #now(): number {
    return this.#media?.currentTime ?? performance.now() / 1000;
  }

  #replace(comments: Comment[]): void {
    const start = this.#media ? 0 : this.#now();
    this.#timeline.clear();
    for (const comment of comments) if (Object(comment) === comment) this.#timeline.schedule(comment, start, start);
    this.#layOutAfresh();
  }

  #measureAfresh(): void {
    this.#timeline.forgetSizes();
    this.#layOutAfresh();
  }

  #layOutAfresh(): void {
    this.#fontSize = undefined;
    this.#layout?.clear();
    this.#timeline.rewind();
    this.#wake();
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
    const [layout, media, cover] = [this.#layout, this.#media, this.#cover];
    if (!layout || !this.#isVisible || cover.width === 0 || cover.height === 0) return false;
    cover.sharpen();
    layout.set_size(cover.canvas.width, cover.canvas.height, devicePixelRatio);
    const duration = this.#setLook(layout);

    const isPlaying = media && !media.paused && !media.seeking && media.readyState >= media.HAVE_FUTURE_DATA;
    let time = this.#now();
    if (isPlaying && this.#lastFrame !== undefined) {
      time = layout.follow(time, Math.max(stamp - this.#lastFrame, 0) / 1000, media.playbackRate);
    } else {
      layout.seek(time);
    }
    this.#lastFrame = isPlaying ? stamp : undefined;

    this.#timeline.forgetLive(time - duration - LIVE_MARGIN);
    const hasAll = this.#timeline.feed(layout, time);
    const painter = {
      makeAtlas: (side: number) => this.#surface.makeAtlas(side),
      paint: (
        tag: number,
        [x = 0, y = 0, width = 0, height = 0]: Int32Array,
        scale: number,
        repeats: number,
        mark: number,
      ) =>
        this.#surface.put(
          this.#typesetter.paint(this.#timeline.get(tag)?.comment ?? {}, width, height, scale, repeats, mark),
          x - 1,
          y - 1,
        ),
      draw: (quads: Float32Array) => this.#surface.draw(quads),
    };
    const shown = layout.draw(painter);
    return !hasAll || (isPlaying ?? (shown > 0 || this.#timeline.hasMoreAfter(time)));
  }

  /** Returns how long a comment shows. */
  #setLook(layout: Layout): number {
    const first = this.#timeline.first;
    if (first) this.#fontSize ??= this.#looks.of(hasRelativeSize(first) ? undefined : first.style).size;
    const size = this.#fontSize ?? 16;
    const { width, height } = this.#cover;
    const scale = this.#lines && this.#lines > 0 ? height / this.#lines / (size * LINE) : 1;
    const duration = width / (this.#speed * scale);
    layout.set_look(size * LINE, size, scale, duration);
    const isSizeGiven = Boolean(this.#lines) || (first !== undefined && hasOwnSize(first));
    layout.set_lowest_lane(isSizeGiven ? undefined : Math.max(height / MOST_LANES, LOWEST_LANE));
    return duration;
  }
}

function startWasm(): Promise<unknown> {
  return start({
    module_or_path: new Response(streamOf(wasm).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
  });
}

/** Whether a comment's style gives its size outright. Such a size is kept in a rush. */
function hasOwnSize(comment: Comment): boolean {
  const { font, fontSize } = (comment.style ?? {}) as Partial<CSSStyleDeclaration>;
  return Boolean(font ?? fontSize) && !hasRelativeSize(comment);
}

/** Such a comment is larger or smaller than the usual, so lanes are not made for it. */
function hasRelativeSize({ style, positioning }: Comment): boolean {
  return (
    positioning !== undefined ||
    (style !== undefined && "fontSize" in style && /\d(em|%)$/.test(String(style.fontSize)))
  );
}
