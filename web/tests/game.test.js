import assert from "node:assert/strict";
import { after, test } from "node:test";
import { eventually, frames, launch, Picture, serve, WEB, WEBGPU, withPage } from "./browser.js";

const site = await serve(`${WEB}/site`);
after(site.close);
const GAME = `${site.url}platformer/`;

/** The game is 320 x 180, and the first heart of its HUD covers (10, 10). */
const showsAHeart = (page, scale, [left, top] = [0, 0]) =>
  eventually(async () => {
    const picture = await Picture.of(page);
    const [red, green] = picture.at(left + 10 * scale, top + 10 * scale);
    assert.ok(red > 200 && green < 120, `${red}, ${green}`);
    return picture;
  });

const hasContext = (page, kind) =>
  page.evaluate((kind) => document.querySelector("canvas").getContext(kind) !== null, kind);

async function withGame(flags, options, use) {
  const browser = await launch(flags);
  await withPage(browser, options, use).finally(() => browser.close());
}

const RENDERERS = { webgl2: [], webgpu: WEBGPU, "2d": ["--disable-3d-apis"] };
for (const [kind, flags] of Object.entries(RENDERERS)) {
  test(`the platformer fetches its files and plays on a ${kind} canvas`, () =>
    withGame(flags, {}, async (page) => {
      await page.goto(GAME);
      const start = await showsAHeart(page, 2);
      assert.ok(await hasContext(page, kind));
      await page.keyboard.down("ArrowRight");
      await eventually(async () => assert.ok((await Picture.of(page)).differenceFrom(start) > 0.3));
    }));
}

test("it follows the page's size, on a dense display", () =>
  withGame(
    ["--force-device-scale-factor=2"],
    { deviceScaleFactor: 2, viewport: { width: 320, height: 180 } },
    async (page) => {
      await page.goto(GAME);
      await showsAHeart(page, 2);
      await page.setViewportSize({ width: 500, height: 270 });
      // 1000 x 540 holds the picture three times over, with 20 pixels to spare at each side.
      await showsAHeart(page, 3, [20, 0]);
      assert.deepEqual(await page.$eval("canvas", ({ width, height }) => [width, height]), [1000, 540]);
    },
  ));

test("it draws again when a lost WebGL context comes back", () =>
  withGame([], {}, async (page) => {
    await page.goto(GAME);
    await showsAHeart(page, 2);
    const switcher = await page.evaluateHandle(() =>
      document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
    );
    await switcher.evaluate((switcher) => switcher.loseContext());
    await frames(page, 5);
    const [red, green] = (await Picture.of(page)).at(20, 20);
    assert.ok(red <= 200 || green >= 120, "the heart should be gone");
    await switcher.evaluate((switcher) => switcher.restoreContext());
    await showsAHeart(page, 2);
  }));

test("it opens another WebGPU device when one is lost", () =>
  withGame(WEBGPU, {}, async (page) => {
    await page.addInitScript(() => {
      const request = GPUAdapter.prototype.requestDevice;
      window.devices = [];
      GPUAdapter.prototype.requestDevice = async function (...given) {
        window.devices.push(await request.apply(this, given));
        return window.devices.at(-1);
      };
    });
    await page.goto(GAME);
    const start = await showsAHeart(page, 2);
    // The second loss comes so soon that the desktop would give up on the GPU.
    for (const lost of [0, 1]) {
      await frames(page, 5);
      await page.evaluate((lost) => window.devices[lost].destroy(), lost);
      await page.waitForFunction((lost) => window.devices.length === lost + 2, lost);
    }
    await page.keyboard.down("ArrowRight");
    await eventually(async () => assert.ok((await showsAHeart(page, 2)).differenceFrom(start) > 0.3));
  }));

test("a save is read from local storage and written there, and Escape ends the game", () =>
  withGame([], {}, async (page) => {
    // The first shrine stands at (712, 240), in the second room.
    const save = { feet: [712, 240], camera: null, done: [], sparks: 4 };
    await page.addInitScript((save) => localStorage.setItem("platformer-save.json", save), JSON.stringify(save));
    await page.goto(GAME);
    await eventually(async () => {
      const { done, sparks } = JSON.parse(await page.evaluate(() => localStorage.getItem("platformer-save.json")));
      assert.deepEqual([done.length, sparks], [1, 4]);
    });
    await page.keyboard.press("Escape");
    await page.locator("canvas").waitFor({ state: "detached" });
  }));

test("a file that the server lacks is named in the console", () =>
  withGame([], {}, async (page, errors) => {
    await page.route("**/hero.png", (route) => route.fulfill({ status: 404 }));
    await page.goto(GAME);
    await eventually(() => assert.match(errors.at(-1), /hero\.png.*there is no such file/));
    assert.match(errors.splice(0)[0], /404/);
  }));
