// Runs one workload on one engine, and times its frames. The constants are those of crates/cli/src/bench/workloads.rs.

import Phaser from "phaser";
import * as PIXI from "pixi.js";
import init, { art, Bench, swarm_members } from "./generated/peer_browser.js";

const [WIDTH, HEIGHT, PAN, SWARM_SIZE, DISC_SIDE] = [1280, 720, 4, 4, 16];

/** Advances a workload to the frame with this number, and draws that frame. */
type Draw = (frame: number) => void;
type Engine = (canvas: HTMLCanvasElement, workload: string, count: number) => Promise<Draw>;
interface Point {
  x: number;
  y: number;
}
interface Member extends Point {
  tint: number;
  across: number;
  down: number;
}

/** For `weather`, Phaser draws the same swarm on the GPU, and Multiplane as many particles of the same size. */
const isCrowd = (workload: string): boolean => workload === "swarm" || workload === "weather";

function picture(workload: string, count: number, layer: number): HTMLCanvasElement {
  const pixels = new Uint8ClampedArray(art(workload, count, layer));
  const width = Math.round(Math.sqrt((pixels.length / 4) * (isCrowd(workload) ? 1 : WIDTH / HEIGHT)));
  const image = new ImageData(pixels, width);
  const canvas = Object.assign(document.createElement("canvas"), { width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

function members(count: number): Member[] {
  const numbers = swarm_members(count);
  return Array.from({ length: count }, (_, index) => {
    const [tint = 0, x = 0, y = 0, across = 0, down = 0] = numbers.subarray(index * 5, index * 5 + 5);
    return { tint, x, y, across, down };
  });
}

const wrap = (at: number, extent: number): number => (at < 0 ? at + extent : at >= extent ? at - extent : at);

/** Builds the swarm from an engine's own sprites, and returns the function that moves them. */
function movingSwarm(count: number, add: (member: Member) => Point): Draw {
  const sprites = members(count).map((member) => ({ member, sprite: add(member) }));
  return () => {
    for (const { member, sprite } of sprites) {
      sprite.x = wrap(sprite.x + member.across, WIDTH);
      sprite.y = wrap(sprite.y + member.down, HEIGHT);
    }
  };
}

/** Builds two copies of each layer from an engine's own sprites, and returns the function that scrolls them. */
function scrollingBackdrop(workload: string, count: number, addCopies: (art: HTMLCanvasElement) => Point[]): Draw {
  const layers = Array.from({ length: count }, (_, layer) => addCopies(picture(workload, count, layer)));
  return (frame) => {
    layers.forEach((copies, layer) => {
      const left = -(((frame * PAN * (layer + 1)) / count) % WIDTH);
      copies.forEach((copy, index) => (copy.x = left + index * WIDTH));
    });
  };
}

const ours: Engine = async (canvas, workload, count) => {
  const bench = await Bench.open(canvas, workload, count);
  return (frame) => {
    bench.frame(frame);
  };
};

const pixi: Engine = async (canvas, workload, count) => {
  const renderer = await PIXI.autoDetectRenderer({ canvas, width: WIDTH, height: HEIGHT, preference: "webgl" });
  const stage = new PIXI.Container();
  let move: Draw;
  if (workload === "swarm") {
    const texture = PIXI.Texture.from(picture(workload, count, 0));
    const particles = stage.addChild(new PIXI.ParticleContainer({ texture, dynamicProperties: { position: true } }));
    const scale = SWARM_SIZE / DISC_SIDE;
    const look = { texture, scaleX: scale, scaleY: scale, anchorX: 0.5, anchorY: 0.5 };
    move = movingSwarm(count, ({ x, y, tint }) => particles.addParticle(new PIXI.Particle({ ...look, x, y, tint })));
  } else {
    move = scrollingBackdrop(workload, count, (art) => {
      const look = { texture: PIXI.Texture.from(art), width: WIDTH, height: HEIGHT };
      return [0, 1].map(() => stage.addChild(new PIXI.Sprite(look)));
    });
  }
  return (frame) => {
    move(frame);
    renderer.render(stage);
  };
};

/** A swarm that Phaser moves on the GPU. That is its fastest way to draw, but game code cannot steer such sprites. */
function addGpuSwarm(scene: Phaser.Scene, texture: string, count: number): void {
  const layer = scene.add.spriteGPULayer(texture, count);
  const scale = SWARM_SIZE / DISC_SIDE;
  const sweep = (start: number, speed: number, extent: number) => {
    const duration = (extent / Math.max(Math.abs(speed), 1e-3) / 60) * 1000;
    const [base, amplitude] = speed < 0 ? [extent, -extent] : [0, extent];
    return { base, amplitude, duration, delay: (duration * (start - base)) / amplitude, ease: "Linear", yoyo: false };
  };
  for (const { x, y, across, down, tint } of members(count)) {
    const tints = { tintTopLeft: tint, tintTopRight: tint, tintBottomLeft: tint, tintBottomRight: tint };
    layer.addMember({ x: sweep(x, across, WIDTH), y: sweep(y, down, HEIGHT), scaleX: scale, scaleY: scale, ...tints });
  }
}

function phaser(movesOnGpu: boolean): Engine {
  return async (canvas, workload, count) => {
    const scene = await new Promise<Phaser.Scene>((resolve) => {
      const render = { antialiasGL: false };
      const scene = {
        create(this: Phaser.Scene) {
          resolve(this);
        },
      };
      new Phaser.Game({ type: Phaser.WEBGL, canvas, width: WIDTH, height: HEIGHT, render, scene, banner: false });
    });
    scene.game.loop.stop();
    const addTexture = (art: HTMLCanvasElement): string => {
      const key = String(scene.textures.getTextureKeys().length);
      scene.textures.addCanvas(key, art);
      return key;
    };
    let move: Draw | undefined;
    if (!isCrowd(workload)) {
      move = scrollingBackdrop(workload, count, (art) => {
        const key = addTexture(art);
        return [0, 1].map(() => scene.add.image(0, 0, key).setOrigin(0).setDisplaySize(WIDTH, HEIGHT));
      });
    } else if (movesOnGpu) {
      addGpuSwarm(scene, addTexture(picture(workload, count, 0)), count);
    } else {
      const key = addTexture(picture(workload, count, 0));
      // Each call of `scene.add` searches the whole display list, so the images are made directly.
      move = movingSwarm(count, ({ x, y, tint }) => {
        const image = new Phaser.GameObjects.Image(scene, x, y, key).setScale(SWARM_SIZE / DISC_SIDE).setTint(tint);
        scene.children.list.push(image);
        return image;
      });
    }
    return (frame) => {
      move?.(frame);
      scene.game.step((frame * 1000) / 60, 1000 / 60);
    };
  };
}

const ENGINES = { ours, pixi, phaser: phaser(false), "phaser-gpu": phaser(true) };
export type EngineName = keyof typeof ENGINES;

/** The median milliseconds of a whole frame and of its script alone, and the last frame as a data URL. */
async function measure(name: EngineName, workload: string, count: number, frames: number) {
  const WARM_UP = 4;
  await init({ module_or_path: "peer_browser_bg.wasm" });
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const draw = await ENGINES[name](canvas, workload, count);
  const gl = canvas.getContext("webgl2") ?? canvas.getContext("webgl");
  if (!gl) throw new Error(`${name} did not use WebGL`);
  const times = Array.from({ length: WARM_UP + frames }, (_, index) => {
    const start = performance.now();
    draw(index + 1);
    const script = performance.now() - start;
    // Reading a pixel waits until the GPU has finished.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return { script, whole: performance.now() - start };
  }).slice(WARM_UP);
  const median = (key: "script" | "whole") => times.map((time) => time[key]).sort((a, b) => a - b)[frames >> 1] ?? 0;
  return { whole: median("whole"), script: median("script"), picture: canvas.toDataURL() };
}

declare global {
  interface Window {
    measure: typeof measure;
  }
}
window.measure = measure;
