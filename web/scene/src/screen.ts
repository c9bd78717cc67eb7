// The canvas that a scene is drawn on: with WebGPU where the browser has it, and else on the CPU.

import { GpuCanvas, type ScenePlayer } from "../../generated/scene.js";

/** The most pixels that are drawn. The browser scales the canvas up to the element's size. */
const GPU_PIXELS = 3840 * 2160;
const CPU_PIXELS = 1600 * 900;
const FEWEST_PIXELS = 640 * 360;
/** The CPU draws fewer pixels while its frames take more than this many milliseconds. */
const SLOW_FRAME = 20;
const SLOW_FRAMES_IN_A_ROW = 8;

export class Screen {
  canvas = document.createElement("canvas");
  #gpu: GpuCanvas | undefined;
  #cpuPixels = CPU_PIXELS;
  #slowFrames = 0;

  static async open(): Promise<Screen> {
    const screen = new Screen();
    if ("gpu" in navigator) screen.#gpu = await GpuCanvas.open(screen.canvas).catch(() => screen.#useCpu());
    return screen;
  }

  /** `width` and `height` are in CSS pixels. */
  resize(player: ScenePlayer, width: number, height: number): void {
    const scale = Math.min(devicePixelRatio, Math.sqrt((this.#gpu ? GPU_PIXELS : this.#cpuPixels) / (width * height)));
    const [across, down] = [Math.ceil(width * scale), Math.ceil(height * scale)];
    if (this.canvas.width !== across || this.canvas.height !== down) {
      Object.assign(this.canvas, { width: across, height: down });
    }
    player.resize(across, down, scale);
  }

  /** Returns false if the GPU has failed. The CPU then has a new canvas, which needs its size and a frame. */
  draw(player: ScenePlayer): boolean {
    if (!this.#gpu) {
      this.#drawOnCpu(player);
      return true;
    }
    try {
      this.#gpu.draw(player);
      return true;
    } catch {
      this.#useCpu();
      return false;
    }
  }

  close(): void {
    this.#gpu?.free();
    this.canvas.remove();
  }

  #drawOnCpu(player: ScenePlayer): void {
    const { width, height } = this.canvas;
    const began = performance.now();
    this.canvas.getContext("2d")?.putImageData(new ImageData(player.pixels() as ImageDataArray, width), 0, 0);
    this.#slowFrames = performance.now() - began > SLOW_FRAME ? this.#slowFrames + 1 : 0;
    if (this.#slowFrames === SLOW_FRAMES_IN_A_ROW) {
      this.#cpuPixels = Math.max(width * height * 0.7, FEWEST_PIXELS);
      this.#slowFrames = 0;
    }
  }

  /** A canvas that has had a WebGPU context gives no other. */
  #useCpu(): undefined {
    const fresh = document.createElement("canvas");
    this.canvas.replaceWith(fresh);
    this.canvas = fresh;
    this.#gpu?.free();
    this.#gpu = undefined;
    return undefined;
  }
}
