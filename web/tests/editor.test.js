// The playground as an artist's editor: from a dropped pack to a loop and a web page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { PNG } from "pngjs";
import { assertNear, eventually, Picture, serve, withPage } from "./browser.js";
import {
  BLUE,
  browser,
  button,
  drop,
  GREEN,
  isIn,
  PHONE,
  placeOf,
  png,
  RED,
  saved,
  scratch,
  shows,
  showsAt,
  slider,
  stage,
  STILL,
  swipe,
  valueOf,
  visit,
  write,
  YELLOW,
} from "./playground.js";

const LAPTOP = { viewport: { width: 1366, height: 660 } };

/** A picture of 160 x 90, with a colour or `undefined` for each row. */
function rows(colorAt) {
  const image = new PNG({ width: 160, height: 90 });
  for (let index = 0; index < 160 * 90; index++) {
    const color = colorAt(Math.floor(index / 160));
    if (color) image.data.set([...color, 255], index * 4);
  }
  return PNG.sync.write(image);
}

/** Only the preview says that the green band is in front of the red, which covers less. */
function writePack(name) {
  const rocks = (y) => (y >= 40 && y < 60 ? RED : undefined);
  const trees = (y) => (y >= 50 ? GREEN : undefined);
  write(`${name}/layers/sky.png`, png(BLUE, 160, 90));
  write(`${name}/layers/rocks.png`, rows(rocks));
  write(`${name}/layers/trees.png`, rows(trees));
  return dirname(
    write(
      `${name}/${name}.png`,
      rows((y) => trees(y) ?? rocks(y) ?? BLUE),
    ),
  );
}

const layerNames = (page) => page.locator("#layer-sliders b").allTextContents();
const add = (page, label) => page.getByRole("combobox", { name: "Add" }).selectOption({ label });
const middleOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

/** The whole text, of which the editor draws only a part. */
async function sceneText(page) {
  const files = unzipSync((await saved(page)).bytes);
  return new TextDecoder().decode(files["scene.toml"]);
}

/** Drags the copy of a thing that is nearest to the picture's middle, and returns where the drag ended. */
async function drag(page, name, [right, down]) {
  const [x, y] = middleOf(await page.locator("#stage").boundingBox());
  await button(page, `Move ${name}`).first().waitFor({ state: "attached" });
  const boxes = await Promise.all((await button(page, `Move ${name}`).all()).map((handle) => handle.boundingBox()));
  const [from] = boxes.map(middleOf).sort((a, b) => Math.hypot(a[0] - x, a[1] - y) - Math.hypot(b[0] - x, b[1] - y));
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(from[0] + right, from[1] + down, { steps: 3 });
  await page.mouse.up();
}

async function exported(page, label) {
  await button(page, "Export").click();
  return saved(page, label);
}

test("on a laptop the picture is the largest thing on the page", () =>
  withPage(browser, LAPTOP, async (page) => {
    await visit(page);
    const { width, height } = await page.locator("#stage").boundingBox();
    assert.ok(width * height > 0.6 * 1366 * 660 && width < 2 * height, `${width} x ${height}`);
  }));

test("a pack goes from a drop, through each kind of edit, to a web page that plays", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    await drop(page, writePack("meadow"));
    await isIn(page, "meadow");
    await eventually(async () => assert.deepEqual(await layerNames(page), ["trees", "rocks", "sky"]));
    await eventually(async () => assert.ok((await Picture.of(page.getByLabel("Picture of rocks"))).boxOf(RED)));
    const original = await sceneText(page);

    const { height } = await page.locator("#stage").boundingBox();
    const rocksReach = (row) =>
      eventually(async () => assertNear([(await placeOf(page, RED))?.[3]], [((row - 45) * height) / 90], 2));
    await rocksReach(50);
    await button(page, "Bring rocks forward").click();
    await rocksReach(60);
    assert.deepEqual([await layerNames(page), await valueOf(page, "Depth of rocks")], [["rocks", "trees", "sky"], "1"]);
    await page.getByLabel("Show trees").click();
    await eventually(async () => assert.equal(await placeOf(page, GREEN), undefined));
    await slider(page, "Depth of rocks").press("ArrowRight");

    // The prop is placed and dragged far from where the camera started.
    await page.mouse.move(600, 150);
    await page.mouse.down();
    await page.mouse.move(100, 150, { steps: 2 });
    await new Promise((resolve) => setTimeout(resolve, 300));
    await page.mouse.up();
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), add(page, "A prop from a picture…")]);
    await chooser.setFiles(write("sign.png", png(YELLOW, 8, 8)));
    const side = (8 * height) / 90;
    await showsAt(page, YELLOW, [-side / 2, -side / 2, side / 2, side / 2]);
    await drag(page, "sign.png", [60, -120]);
    await button(page, "Arrange").click();
    await showsAt(page, YELLOW, [60 - side / 2, -120 - side / 2, 60 + side / 2, -120 + side / 2]);
    assert.ok(await button(page, "Return the camera").isVisible());

    await add(page, "A light");
    await drag(page, "light", [-100, 40]);
    await add(page, "A camera zone");
    await drag(page, "zone", [-200, 0]);
    await button(page, "Arrange").click();
    for (const [label, name] of [
      ["Snow", "Count of snow"],
      ["Water", "Height of water"],
      ["A time of day", "Start of day"],
    ]) {
      await add(page, label);
      await slider(page, name).waitFor();
      const before = await stage(page);
      await slider(page, name).press(label === "Snow" ? "End" : "PageUp");
      await eventually(async () => assert.ok((await stage(page)).differenceFrom(before) > 0.01, name));
    }
    await button(page, "Remove day").click();
    await slider(page, "Start of day").waitFor({ state: "detached" });
    const edited = await sceneText(page);
    for (const comment of original.match(/#.*/g)) assert.ok(edited.includes(comment), comment);

    const files = Object.entries(unzipSync((await exported(page, "Web page")).bytes));
    for (const [path, bytes] of files) write(`page/${path}`, bytes);
    while (await button(page, "Undo").isEnabled()) await page.keyboard.press("Control+z");
    assert.equal(await sceneText(page), original);

    const site = await serve(join(scratch, "page"));
    await withPage(browser, {}, async (visitor) => {
      await visitor.goto(site.url);
      await visitor.locator("multiplane-scene canvas").waitFor();
      const first = await Picture.of(visitor);
      assert.ok(first.boxOf(RED) && first.boxOf([255, 255, 255]) && !first.boxOf(GREEN));
      await eventually(async () => assert.ok((await Picture.of(visitor)).differenceFrom(first) > 0.02));
    }).finally(site.close);
  }));

test("a loop is exported as a GIF with the art's own colours, and as a video", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    await drop(page, writePack("clip"));
    await shows(page, GREEN);
    await page.locator("#loop-seconds").evaluate((input) => (input.value = "1"));
    for (const [label, size, count, tolerance] of [
      ["GIF", [640, 360], 25, 0],
      ["Video", [1280, 720], 30, 40],
    ]) {
      const { name, bytes } = await exported(page, label);
      const decode = ["-v", "error", "-i", write(name, bytes), "-f", "rawvideo", "-pix_fmt", "rgb24", "-"];
      const pixels = execFileSync("ffmpeg", decode, { maxBuffer: 1 << 28 });
      assert.equal(pixels.length, size[0] * size[1] * 3 * count);
      assertNear([...pixels.subarray(0, 3), ...pixels.subarray(-3)], [...BLUE, ...GREEN], tolerance);
    }
  }));

test("a finger drags a prop, and so do the arrow keys", () =>
  withPage(browser, PHONE, async (page) => {
    await visit(page);
    await button(page, "Arrange").tap();
    const [x, y] = middleOf(await button(page, "Move sprite").boundingBox());
    const lift = await swipe(page, [x, y], [x + 30, y], [x + 70, y + 20]);
    await lift();
    await button(page, "Move sprite").press("ArrowUp");
    await button(page, "Arrange").tap();
    await showsAt(page, RED, [10, 2, 30, 22]);
  }));
