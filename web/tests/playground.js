// What the playground's tests share: its server, a plain scene, files to drop, and ways to use its controls.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { PNG } from "pngjs";
import { assertNear, eventually, launch, Picture, scratchFolder, serve, WEB } from "./browser.js";

export const site = await serve(`${WEB}/site`);
export const browser = await launch();
export const scratch = scratchFolder();
after(() => Promise.all([site.close(), browser.close()]));

export const RED = [255, 0, 0];
export const GREEN = [0, 255, 0];
export const BLUE = [0, 0, 255];
export const YELLOW = [255, 255, 0];
export const DESKTOP = { viewport: { width: 1100, height: 620 } };
export const STILL = { ...DESKTOP, reducedMotion: "reduce" };
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
export const SCENE = `version = 1
[camera]
position = [100, 0]
[[layer]]
name = "far"
parallax = 0.5 # half
[[sprite]]
layer = "far"
color = "#f00"
size = [20, 20]
`;

/** Two tiles wide, and the left one is filled. */
export const mapNaming = (image) => `<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
  <tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="1" columns="1"><image source="${image}" width="8" height="8"/></tileset>
  <layer name="ground" width="2" height="1"><data encoding="csv">1,0</data></layer></map>`;

/** A Bilibili file with one block of a colour, which is pinned to the top (5) or the bottom (4). */
export const commentsOf = ([red, green, blue], time = 1, mode = 5) =>
  `<i><d p="${time},${mode},25,${(red << 16) | (green << 8) | blue}">${"█".repeat(mode - 1)}</d></i>`;

/** In the form that version 0.1 gave its links. */
export const linkTo = (scene) => `${site.url}#scene=${deflateSync(scene).toString("base64url")}`;

export const ready = (page) => page.locator("#source:not([inert])").waitFor();
export const stage = (page) => Picture.of(page.locator("#stage"));
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const slider = (page, name) => page.getByRole("slider", { name, exact: true });
export const valueOf = (page, name) => slider(page, name).getAttribute("aria-valuetext");
export const says = (page, pattern) => page.locator("#messages").getByText(pattern).waitFor();
export const isIn = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

/** The lines that the editor has drawn, which is all of a short scene. */
export const text = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
export const hasText = (page, pattern) => eventually(async () => assert.match(await text(page), pattern));

/** Starts with a plain scene, which a software GPU draws quickly. */
export async function visit(page, scene = SCENE) {
  await page.goto(linkTo(scene));
  await ready(page);
}

export async function reload(page) {
  await page.reload();
  await ready(page);
}

export async function type(page, scene) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(scene);
}

/** The box of a colour, from the middle of the picture. */
export async function placeOf(page, color) {
  const picture = new Picture(await page.locator("#stage").screenshot({ style: "#messages { display: none }" }));
  return picture.boxOf(color)?.map((side, index) => side - (index % 2 ? picture.height : picture.width) / 2);
}

export const showsAt = (page, color, box) => eventually(async () => assertNear(await placeOf(page, color), box, 1.5));

export async function shows(page, ...colors) {
  for (const color of colors) await eventually(async () => assert.ok(await placeOf(page, color), `${color}`));
}

export async function projects(page) {
  await button(page, "Projects").click();
  const names = await page.locator("#project-list b").allTextContents();
  await button(page, "Close").click();
  return names.sort();
}

export async function openProject(page, name) {
  await button(page, "Projects").click();
  await button(page, `Open ${name}`).click();
  await isIn(page, name);
}

export async function saved(page, label = "Save") {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export function png(color, width, height) {
  const image = new PNG({ width, height });
  for (let index = 0; index < width * height; index++) image.data.set([...color, 255], index * 4);
  return PNG.sync.write(image);
}

/** As the desktop does it, with real files and folders. */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    const data = { items: [], files, dragOperationsMask: 1 };
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }
}

export function write(name, content) {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** A folder with a blue sky and a strip of red hills. */
export function writeLayers(name) {
  write(`${name}/1 sky.png`, png(BLUE, 64, 32));
  return dirname(write(`${name}/2 hills.png`, png(RED, 64, 12)));
}

export async function swipe(page, ...points) {
  const session = await page.context().newCDPSession(page);
  for (const [index, [x, y]] of points.entries()) {
    await session.send("Input.dispatchTouchEvent", {
      type: index ? "touchMove" : "touchStart",
      touchPoints: [{ x, y }],
    });
  }
  // The finger rests before it lifts. Chromium would otherwise start a fling, and take the next tap as stopping it.
  return async () => {
    await sleep(200);
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
}
