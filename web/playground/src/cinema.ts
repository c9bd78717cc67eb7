// A video in place of the scene, with the npm package's comments over it.

import Danmaku from "../../danmaku/dist/danmaku.js";
import { show } from "./messages.js";
import { create, find, mayMove } from "./page.js";
import { nameOf, type OwnFile, type Video } from "./project.js";

export class Cinema {
  readonly video = find("video", HTMLVideoElement);
  readonly #container = find("#cinema", HTMLElement);
  #danmaku: Danmaku | undefined;
  #videoKey: string | undefined;
  #commentKeys: string | undefined;

  constructor() {
    this.video.addEventListener("error", () => show("action", cannotPlay(this.video.title), { isError: true }));
  }

  get isOpen(): boolean {
    return !this.#container.hidden;
  }

  /** The video plays on if it is the one that is already open. With none, the scene shows again. */
  setVideo(video: Video | undefined): void {
    const key = video?.blob && video.key;
    if (key === this.#videoKey) return;
    this.#videoKey = key;
    this.#commentKeys = undefined;
    this.#danmaku?.destroy();
    this.#danmaku = undefined;
    URL.revokeObjectURL(this.video.src);
    this.video.removeAttribute("src");
    this.video.load();

    this.#container.hidden = !key;
    // A hidden canvas has no size, so the scene is not drawn.
    find("#multiplane", HTMLCanvasElement).hidden = this.isOpen;
    if (!video?.blob) return;
    Object.assign(this.video, { src: URL.createObjectURL(video.blob), title: video.name, autoplay: mayMove });
  }

  async setComments(files: OwnFile[]): Promise<void> {
    const keys = files.map(({ key }) => key).join();
    if (!this.isOpen || keys === this.#commentKeys) return;
    this.#commentKeys = keys;
    this.#danmaku?.destroy();
    const danmaku = new Danmaku({ container: this.#container, media: this.video, lines: 18 });
    this.#danmaku = danmaku;
    // Each load replaces the comments of the last, so those of the earlier files are added again at the end.
    const loaded = [];
    for (const { path, bytes = new Uint8Array() } of files) {
      loaded.push(await danmaku.load(new File([bytes as Uint8Array<ArrayBuffer>], nameOf(path))));
      if (danmaku !== this.#danmaku) return;
    }
    for (const comment of loaded.slice(0, -1).flatMap(({ comments }) => comments)) danmaku.emit(comment);
  }

  /** The video's frame and its comments, as they are shown. */
  async picture(): Promise<Blob> {
    // A WebGL canvas can be read only in the frame in which it was drawn, and `show` has it drawn in the next.
    this.#danmaku?.show();
    await new Promise(requestAnimationFrame);
    const { video } = this;
    const canvas = new OffscreenCanvas(video.clientWidth * devicePixelRatio, video.clientHeight * devicePixelRatio);
    const scale = Math.min(canvas.width / video.videoWidth, canvas.height / video.videoHeight);
    const width = video.videoWidth * scale;
    const height = video.videoHeight * scale;
    const context = canvas.getContext("2d");
    context?.fillRect(0, 0, canvas.width, canvas.height);
    context?.drawImage(video, (canvas.width - width) / 2, (canvas.height - height) / 2, width, height);
    for (const comments of this.#container.querySelectorAll("canvas")) {
      context?.drawImage(comments, 0, 0, canvas.width, canvas.height);
    }
    return canvas.convertToBlob();
  }
}

export function cannotPlay(name: string): string {
  return `${name}: this browser cannot play the video`;
}

export async function canPlay(file: Blob): Promise<boolean> {
  if (file.size === 0) return false;
  const probe = create("video", { preload: "metadata", src: URL.createObjectURL(file) });
  const isPlayable = await new Promise<boolean>((resolve) => {
    probe.onloadedmetadata = () => resolve(true);
    probe.onerror = () => resolve(false);
  });
  URL.revokeObjectURL(probe.src);
  probe.removeAttribute("src");
  probe.load();
  return isPlayable;
}
