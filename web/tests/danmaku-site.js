// The npm package as a site gets it: from its tarball, in a new Vite project and in a script tag.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { build } from "vite";
import {
  assertNear,
  eventually,
  frames,
  GPU,
  launch,
  makeVideo,
  Picture,
  scratchFolder,
  serve,
  WEB,
} from "./browser.js";

export const project = scratchFolder();
export const run = (command, ...given) =>
  execFileSync(command, given, { cwd: project, encoding: "utf8", stdio: "pipe" });
const BODY = `<link rel="icon" href="data:,"><body style="margin: 0; background: #000">
  <div id="player" style="width: 600px; height: 300px; font: 20px sans-serif">
  <video muted src="/video.webm" style="width: 100%; height: 100%; object-fit: fill"></video></div>`;
mkdirSync(join(project, "public"));
makeVideo(join(project, "public"));
writeFileSync(join(project, "package.json"), '{ "type": "module" }');
writeFileSync(join(project, "index.html"), `<!doctype html>${BODY}<script type="module" src="main.ts"></script>`);
writeFileSync(
  join(project, "public/tag.html"),
  `<!doctype html>${BODY}<script src="/package/danmaku.global.js"></script>`,
);
writeFileSync(
  join(project, "main.ts"),
  `import Danmaku, { type Comment } from "multiplane-danmaku";
  export const typed = (danmaku: Danmaku): Comment | undefined => danmaku.emit({ mode: "top", style: { color: "red" } }).commentAt(0, 0);
  // @ts-expect-error: there is no such mode.
  export const wrong: Comment = { mode: "up" };
  Object.assign(window, { Danmaku });`,
);
run("npm", "install", "--offline", "--no-audit", run("npm", "pack", "--silent", `${WEB}/danmaku`).trim());
export const installed = join(project, "node_modules/multiplane-danmaku/dist");
cpSync(installed, join(project, "public/package"), { recursive: true });
await build({ root: project, logLevel: "error" });

export const [site, browser] = [await serve(join(project, "dist")), await launch(GPU)];
after(() => Promise.all([site.close(), browser.close()]));
export const [RED, GREEN] = [
  [255, 0, 0],
  [0, 255, 0],
];

/** Leaves `danmaku`, `video`, `seek` and `block`, which makes a comment that is a box of one colour and one lane high, in the page. */
export async function open(page, options = {}, url = site.url) {
  await page.goto(url);
  await page.waitForFunction(() => window.Danmaku);
  await page.evaluate(async ({ live, ...options }) => {
    window.video = document.querySelector("video");
    // A server that cannot send a part of a file gives a video that cannot seek.
    window.video.src = URL.createObjectURL(await (await fetch("/video.webm")).blob());
    await new Promise((resolve) => (window.video.onloadeddata = resolve));
    window.seek = async (time) => {
      await new Promise((resolve) => Object.assign(window.video, { onseeked: resolve, currentTime: time }));
      for (let count = 0; count < 10; count++) await new Promise(requestAnimationFrame);
    };
    window.block = (color, time, mode) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 100, height: 27 });
      Object.assign(canvas.getContext("2d"), { fillStyle: color }).fillRect(0, 0, 100, 27);
      return { time, mode, text: color, render: () => canvas };
    };
    window.options = {
      container: document.querySelector("#player"),
      media: live ? undefined : window.video,
      speed: 100,
      ...options,
    };
    window.danmaku = new window.Danmaku(window.options);
    await window.danmaku.ready;
  }, options);
}

export const seek = (page, time) => page.evaluate((time) => window.seek(time), time);
export const emit = (page, ...given) =>
  page.evaluate((given) => void window.danmaku.emit(window.block(...given)), given);
export const call = (page, method) =>
  page.evaluate((method) => window.danmaku[method]() === window.danmaku, method).then(assert.ok);
export const showsAt = (page, color, box) =>
  eventually(async () => {
    const found = (await Picture.of(page)).boxOf(color);
    if (box) assertNear(found, box);
    else assert.equal(found, undefined);
  });

/** Lets the test set the time that live comments follow, with `passTime`. Call this before `open`. */
export const holdTime = (page) =>
  page.addInitScript(() => {
    window.heldTime = 1000;
    performance.now = () => window.heldTime;
  });

export async function passTime(page, seconds) {
  await page.evaluate((seconds) => (window.heldTime += seconds * 1000), seconds);
  await frames(page, 2);
}

/** Gives the box of each text that shows, found by pointing at every second pixel of the player. */
export const boxes = (page) =>
  page.evaluate(() => {
    const found = {};
    for (let y = 0; y < 300; y += 2) {
      for (let x = 0; x < 600; x += 2) {
        const text = window.danmaku.commentAt(x + 0.5, y + 0.5)?.text;
        if (text !== undefined) found[text] = [found[text]?.[0] ?? x, found[text]?.[1] ?? y, x + 2, y + 2];
      }
    }
    return found;
  });

/** The texts of the comments that show, found by pointing at every part of the player. */
export const shown = (page) =>
  page.evaluate(() => {
    const texts = new Set();
    for (let y = 1; y < 300; y += 4) for (let x = 1; x < 600; x += 4) texts.add(window.danmaku.commentAt(x, y)?.text);
    return [...texts].filter((text) => text !== undefined).sort();
  });

export const load = (page, name, bytes) =>
  page.evaluate(
    ([name, bytes]) => window.danmaku.load(new File([new Uint8Array(bytes)], name)),
    [name, [...Buffer.from(bytes)]],
  );

/** Seeded, and far more than fit. */
export const CROWD = Array.from({ length: 600 }, (_, index) => ({
  time: ((index * 7919) % 600) / 30,
  text: `${index} ${"草w".repeat((index * 31) % 7)}`,
  mode: ["rtl", "rtl", "rtl", "top", "rtl", "ltr", "rtl", "bottom"][index % 8],
}));
