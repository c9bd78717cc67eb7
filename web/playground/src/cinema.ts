// A video in place of the scene, with the npm package's comments over it.

import Danmaku from "../../danmaku/dist/danmaku.js";
import { find, onClick, say, showMistake } from "./page.js";

export class Cinema {
  readonly #container = find("#cinema", HTMLElement);
  readonly #video = find("video", HTMLVideoElement);
  #danmaku: Danmaku | undefined;

  constructor() {
    onClick("#close-video", () => this.close());
    this.#video.addEventListener("error", () => showMistake(`${this.#video.title}: this browser cannot play it`));
  }

  get isOpen(): boolean {
    return !this.#container.hidden;
  }

  open(video: File, plays: boolean): void {
    this.close();
    this.#setOpen(true);
    Object.assign(this.#video, { src: URL.createObjectURL(video), title: video.name, autoplay: plays });
    this.#danmaku = new Danmaku({ container: this.#container, media: this.#video, lines: 18 });
    this.#video.focus();
    say(`${video.name} is open. Drop a comment file to show over it.`);
  }

  /** Shows the first of the files that is a comment file. A downloader leaves others beside it. */
  async showComments(files: File[]): Promise<void> {
    const failures: Error[] = [];
    for (const file of files) {
      try {
        const { comments = [], warnings = [] } = (await this.#danmaku?.load(file)) ?? {};
        say([`${file.name}: ${comments.length} comments`, ...warnings].join("\n"));
        showMistake();
        return;
      } catch (error) {
        failures.push(error as Error);
      }
    }
    if (failures[0]) throw failures[0];
  }

  close(): void {
    this.#danmaku?.destroy();
    this.#danmaku = undefined;
    URL.revokeObjectURL(this.#video.src);
    this.#video.removeAttribute("src");
    this.#video.load();
    this.#setOpen(false);
    showMistake();
  }

  /** A hidden canvas has no size, so the scene is not drawn. */
  #setOpen(isOpen: boolean): void {
    this.#container.hidden = !isOpen;
    find("#multiplane", HTMLCanvasElement).hidden = isOpen;
  }
}
