import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { zipSync } from "fflate";
import { PNG } from "pngjs";
import {
  assertNear,
  eventually,
  frames,
  launch,
  makeVideo,
  Picture,
  scratchFolder,
  serve,
  WEB,
  withPage,
} from "./browser.js";

const [site, browser, scratch] = [await serve(`${WEB}/site`), await launch(), scratchFolder()];
after(() => Promise.all([site.close(), browser.close()]));

const [RED, GREEN, BLUE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
const DESKTOP = { viewport: { width: 1100, height: 620 } };
const SCENE = `version = 1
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

const ready = (page) => page.locator("#source:not([inert])").waitFor();
const text = (page) => page.locator(".cm-content").innerText();
const stage = (page) => Picture.of(page.locator("#stage"));

/** Starts with a plain scene, which a software GPU draws quickly. */
async function visit(page, scene = SCENE) {
  await page.addInitScript((scene) => {
    if (localStorage.length === 0)
      Object.assign(localStorage, { "multiplane:scene": "from a link", "multiplane:original:from a link": scene });
  }, scene);
  await page.goto(site.url);
  await ready(page);
}

async function type(page, scene) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(scene);
}

/** The box of a colour, from the middle of the picture. */
async function placeOf(page, color) {
  const picture = await stage(page);
  return picture.boxOf(color)?.map((side, index) => side - (index % 2 ? picture.height : picture.width) / 2);
}

const showsAt = (page, color, box) => eventually(async () => assertNear(await placeOf(page, color), box, 1.5));

function png(color, width, height) {
  const image = new PNG({ width, height });
  for (let index = 0; index < width * height; index++) image.data.set([...color, 255], index * 4);
  return PNG.sync.write(image);
}

/** As the desktop does it, with real files and folders. */
async function drop(page, files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 900,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

function write(name, content) {
  const path = join(scratch, name);
  mkdirSync(join(path, ".."), { recursive: true });
  writeFileSync(path, content);
  return path;
}

test("every demo plays beside its file, and with reduced motion it starts still", () =>
  withPage(browser, { ...DESKTOP, reducedMotion: "reduce" }, async (page) => {
    await page.goto(site.url);
    await ready(page);
    const names = readdirSync(`${WEB}/../assets`).filter((name) => /^[a-z]+\.toml$/.test(name));
    assert.equal(await page.locator("nav button").count(), names.length);
    let last = new Picture(png(RED, 1, 1));
    for (const name of names) {
      await page.getByRole("button", { name: name.replace(".toml", "") }).click();
      assert.ok((await text(page)).startsWith(readFileSync(`${WEB}/../assets/${name}`, "utf8").split("\n")[0]), name);
      await frames(page, 3);
      const picture = await stage(page);
      assert.ok(new Set(picture.data.filter((_, index) => index % 4 === 0)).size > 100, name);
      assert.ok(last.width === 1 || picture.differenceFrom(last) > 0.01, name);
      last = picture;
    }
    await frames(page, 3);
    assert.equal((await stage(page)).differenceFrom(last), 0);
    await page.getByRole("button", { name: "Pause" }).click();
    await eventually(async () => assert.ok((await stage(page)).differenceFrom(last) > 0.01));
  }));

test("the text, the sliders and the picture follow each other, by keyboard, and a mistake costs nothing", () =>
  withPage(browser, DESKTOP, async (page) => {
    await visit(page);
    await showsAt(page, RED, [-60, -10, -40, 10]);
    const parallax = page.getByRole("slider", { name: "Parallax of far" });
    await parallax.press("Home");
    await showsAt(page, RED, [-10, -10, 10, 10]);
    assert.match(await text(page), /parallax = 0 # half/);
    await page.getByRole("slider", { name: "Zoom" }).press("End");
    await showsAt(page, RED, [-40, -40, 40, 40]);

    await type(page, SCENE.replace("0.5", "2"));
    await showsAt(page, RED, [-210, -10, -190, 10]);
    assert.equal(await parallax.getAttribute("aria-valuetext"), "2");

    await type(page, SCENE.replace('layer = "far"', 'layer = "<b>far"'));
    await eventually(async () =>
      assert.match(await page.getByRole("alert").innerText(), /^Line 8: unknown layer "<b>far"/),
    );
    assert.match(await page.locator(".cm-lintRange-error").first().locator("..").innerText(), /layer/);
    await showsAt(page, RED, [-210, -10, -190, 10]);

    // The canvas takes the arrows, and must not trap the keyboard.
    await page.locator("#multiplane").press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.id), "pause");
  }));

test("edits survive a reload and a link, and the scene and its picture can be saved", () =>
  withPage(browser, { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    const edited = `${SCENE.replace("#f00", "#0f0")}# 草 🦊`;
    await visit(page);
    await type(page, edited);
    await page.reload();
    await showsAt(page, GREEN, [-60, -10, -40, 10]);

    const saved = async (name) => {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("button", { name, exact: true }).click(),
      ]);
      return readFileSync(await download.path());
    };
    assert.equal(String(await saved("Save")), edited);
    assertNear(new Picture(await saved("Save picture")).boxOf(GREEN), (await stage(page)).boxOf(GREEN));

    await page.getByRole("button", { name: "Copy link" }).click();
    await page.getByText("The link is copied.").waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await withPage(browser, { ...DESKTOP, reducedMotion: "reduce" }, async (stranger) => {
      await stranger.goto(link);
      await showsAt(stranger, GREEN, [-60, -10, -40, 10]);
      assert.equal(await text(stranger), edited);
      await type(stranger, SCENE);
      await stranger.goto(link);
      await showsAt(stranger, RED, [-60, -10, -40, 10]);
      await stranger.goto(link.slice(0, -9));
      await stranger.getByText("The scene in this link is damaged or cut off.").waitFor();
    });
  }));

test("a hidden tab holds the scene still, and the gizmos and the plot show the camera and its target", () =>
  withPage(browser, DESKTOP, async (page) => {
    const hero = '[[sprite]]\nname = "hero"\ncolor = "#f00"\nsize = [20, 20]\nvelocity = [0, 2]';
    await visit(page, `version = 1\n[camera]\nfollow = "hero"\ndead_zone = 0.8\noffset = [30, 0]\n${hero}`);
    const plain = await eventually(async () => (assert.ok(await placeOf(page, RED)), stage(page)));
    await page.getByRole("button", { name: "Gizmos" }).click();
    await eventually(async () => assert.ok((await stage(page)).differenceFrom(plain) > 0.004));
    await eventually(async () => {
      const plot = await Picture.of(page.locator("#plot"));
      assert.ok(plot.boxOf([0x7f, 0xd8, 0xff]) && plot.boxOf([0xff, 0x9a, 0x52]));
    });

    // Headless Chromium hides no tab, so this does what hiding does: it holds back the frames.
    await type(page, `version = 1\n${hero.replace("[0, 2]", "[10, 0]")}`);
    await sleep(500);
    const before = await placeOf(page, RED);
    await page.evaluate(async () => {
      const [request, held] = [window.requestAnimationFrame, []];
      window.requestAnimationFrame = (callback) => held.push(callback);
      await new Promise((resolve) => setTimeout(resolve, 6000));
      window.requestAnimationFrame = request;
      held.forEach((callback) => requestAnimationFrame(callback));
    });
    await eventually(async () => assert.ok((await placeOf(page, RED))[0] > before[0]));
    assert.ok((await placeOf(page, RED))[0] < before[0] + 55, "six seconds would have moved it by 60");
  }));

test("a map, a folder of layers and a layered file open when they are dropped, and stay after a reload", () =>
  withPage(browser, DESKTOP, async (page) => {
    await visit(page);
    const map = `<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="1" columns="1"><image source="../art/tile.png" width="8" height="8"/></tileset>
      <layer name="ground" width="2" height="1"><data encoding="csv">1,0</data></layer></map>`;
    await drop(page, [write("level.tmx", map), write("tile.png", png(GREEN, 8, 8))]);
    await eventually(async () => {
      const [left, , right] = await placeOf(page, GREEN);
      assert.ok(left < -100 && Math.abs(right) < 2, `${left} to ${right}`);
    });
    await page.getByRole("slider", { name: "Parallax of ground" }).press("End");
    assert.match(await text(page), /name = "ground"\s+parallax = 3/);

    await drop(page, [write("notes.pdf", "%PDF")]);
    await eventually(async () => assert.match(await page.getByRole("alert").innerText(), /^notes\.pdf: /));
    assert.match(await text(page), /parallax = 3/);

    write("layers/1 sky.png", png(BLUE, 64, 32));
    write("layers/2 hills.png", png(RED, 64, 8));
    await drop(page, [join(scratch, "layers")]);
    await eventually(async () => assert.ok((await placeOf(page, BLUE)) && (await placeOf(page, RED))));
    await page.locator(".cm-content").press("Control+z");
    assert.match(await text(page), /parallax = 3/);

    const stack = '<image w="64" h="32"><stack><layer name="lawn" src="a.png"/></stack></image>';
    const ora = {
      mimetype: Buffer.from("image/openraster"),
      "stack.xml": Buffer.from(stack),
      "a.png": png(GREEN, 64, 32),
    };
    await page.locator("#files").setInputFiles(write("art.ora", zipSync(ora, { level: 0 })));
    await page.getByRole("slider", { name: "Depth of lawn" }).waitFor();
    await drop(page, [write("broken.tmx", "<map>\n<layer")]);
    await eventually(async () => assert.match(await page.getByRole("alert").innerText(), /broken\.tmx:2/));
    await page.reload();
    await eventually(async () => assert.deepEqual((await stage(page)).at(200, 150), GREEN));
  }));

test("comments that are dropped with a video show over it", () =>
  withPage(browser, { ...DESKTOP, reducedMotion: "reduce" }, async (page) => {
    await visit(page);
    await drop(page, [
      makeVideo(scratch),
      write("a.description", "About it"),
      write("a.xml", '<i><d p="1,5,25,65280">████</d></i>'),
    ]);
    await page.getByText("a.xml: 1 comments").waitFor();
    assert.equal(await placeOf(page, GREEN), undefined);
    await page.$eval("video", (video) => (video.currentTime = 2));
    await eventually(async () => {
      const [left, , right] = await placeOf(page, GREEN);
      assertNear([left + right], [0], 2);
    });
    await page.getByRole("button", { name: "Close the video" }).click();
    await showsAt(page, RED, [-60, -10, -40, 10]);
  }));

test("on a phone it fits the screen, and a finger drags the view", () =>
  withPage(browser, { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true }, async (page) => {
    await visit(page);
    await showsAt(page, RED, [-60, -10, -40, 10]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const session = await page.context().newCDPSession(page);
    for (const [type, x] of [
      ["touchStart", 100],
      ["touchMove", 140],
      ["touchMove", 180],
    ]) {
      await session.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y: 200 }] });
    }
    // The finger has moved the world by 80, and so this layer by 40.
    await showsAt(page, RED, [-20, -10, 0, 10]);
  }));
