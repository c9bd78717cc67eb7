// Real Chromium, a server for the built files, and ways to look at a page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { context } from "esbuild";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const WEB = join(import.meta.dirname, "..");
export const BINARY = resolve(process.env.MULTIPLANE ?? `${WEB}/../target/debug/multiplane`);
export const skip = !existsSync(BINARY) && `there is no ${BINARY}; build it, or set MULTIPLANE`;
/** Makes Chromium treat its software driver as a real GPU. */
export const GPU = ["--use-gl=angle", "--use-angle=swiftshader", "--ignore-gpu-blocklist", "--enable-gpu"];
export const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--use-angle=swiftshader",
];

export function launch(flags = []) {
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  return chromium.launch({
    executablePath,
    args: ["--enable-unsafe-swiftshader", "--autoplay-policy=no-user-gesture-required", ...flags],
  });
}

export async function serve(folder) {
  const server = await context({ logLevel: "silent" });
  const { port } = await server.serve({ servedir: folder, host: "127.0.0.1", port: 0 });
  return { url: `http://127.0.0.1:${port}/`, close: () => server.dispose() };
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "multiplane-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A minute of plain dark blue. */
export function makeVideo(folder) {
  const path = join(folder, "video.webm");
  execFileSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", "color=0x000040:160x90:r=2:d=60", "-g", "4", path]);
  return path;
}

/** Runs `use` with a new page. It fails if the page logs an error, or asks another server for anything. */
export async function withPage(browser, options, use) {
  const visit = await browser.newContext({ viewport: { width: 640, height: 360 }, ...options });
  visit.setDefaultTimeout(90_000);
  const errors = [];
  visit.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  visit.on("weberror", (error) => errors.push(error.error().stack));
  visit.on("request", (request) => {
    const isOwn = /^(blob:|data:|file:|http:\/\/127\.0\.0\.1:)/.test(request.url());
    if (!isOwn || request.method() !== "GET") errors.push(`${request.method()} ${request.url()}`);
  });
  try {
    await use(await visit.newPage(), errors);
  } finally {
    await visit.close();
    assert.deepEqual(errors, []);
  }
}

export class Picture {
  static async of(pageOrElement) {
    return new Picture(await pageOrElement.screenshot());
  }

  constructor(png) {
    const { width, height, data } = PNG.sync.read(png);
    Object.assign(this, { width, height, data });
  }

  at(x, y) {
    const start = (y * this.width + x) * 4;
    return [...this.data.subarray(start, start + 3)];
  }

  /** The left, top, right and bottom of the pixels that are near a colour, or `undefined` if there are none. */
  boxOf(color, tolerance = 24, isSearched = () => true) {
    let box;
    for (let index = 0; index < this.width * this.height; index++) {
      if (color.some((channel, offset) => Math.abs(this.data[index * 4 + offset] - channel) > tolerance)) continue;
      const [x, y] = [index % this.width, Math.floor(index / this.width)];
      if (!isSearched(x, y)) continue;
      box = [Math.min(box?.[0] ?? x, x), box?.[1] ?? y, Math.max(box?.[2] ?? 0, x + 1), y + 1];
    }
    return box;
  }

  /** The part of the pixels that differ from another picture's. */
  differenceFrom(other, tolerance = 8) {
    assert.deepEqual([this.width, this.height], [other.width, other.height]);
    let count = 0;
    for (let index = 0; index < this.data.length; index += 4) {
      if ([0, 1, 2].some((offset) => Math.abs(this.data[index + offset] - other.data[index + offset]) > tolerance))
        count++;
    }
    return count / (this.width * this.height);
  }
}

/** Tries a check until it passes. A software GPU can take seconds to show a change. */
export async function eventually(check) {
  const deadline = Date.now() + 40_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

export function assertNear(actual, expected, tolerance = 1) {
  const isNear =
    actual?.length === expected.length &&
    actual.every((value, index) => Math.abs(value - expected[index]) <= tolerance);
  assert.ok(isNear, `${actual} should be within ${tolerance} of ${expected}`);
}

export function frames(page, count) {
  return page.evaluate(async (count) => {
    for (let done = 0; done < count; done++) await new Promise(requestAnimationFrame);
  }, count);
}
