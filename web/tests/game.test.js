import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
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

const status = (page) => page.locator("#multiplane-status");

test("it says that it is loading until it has drawn a frame", () =>
  withGame([], {}, async (page) => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route("**/hero.png", (route) => held.then(() => route.continue()));
    await page.goto(GAME, { waitUntil: "domcontentloaded" });
    await page.getByRole("status").getByText("Loading").waitFor();
    release();
    await showsAHeart(page, 2);
    await status(page).waitFor({ state: "hidden" });
  }));

test("a download that fails is named on the page, and can be tried again", () =>
  withGame([], {}, async (page, errors) => {
    for (const [file, words] of [
      ["**/hero.png", /hero\.png.*there is no such file/],
      ["**/*.wasm", /could not be downloaded/],
    ]) {
      await page.route(file, (route) => route.fulfill({ status: 404 }), { times: 1 });
      await page.goto(GAME);
      await page.getByRole("alert").getByText(words).waitFor();
      assert.match(errors.splice(0)[0], /404/);
      await page.getByRole("button", { name: "Try again" }).click();
      await showsAHeart(page, 2);
    }
  }));

test("a page with no status line of its own is given one, in which a name stays text", () =>
  withGame([], {}, async (page, errors) => {
    const script = `<script type="module">import start from "/game.js"; start({ module_or_path: "/game_bg.wasm" });</script>`;
    await page.route(GAME, (route) => route.fulfill({ contentType: "text/html", body: `<body>${script}` }));
    await page.route(`${site.url}game*`, (route) =>
      route.fulfill({ path: `${WEB}/generated${new URL(route.request().url()).pathname}` }),
    );
    const frames = '{"frames": [], "meta": {"image": "<b>bold.png"}}';
    await page.route("**/hero.json", (route) => route.fulfill({ body: frames }));
    await page.goto(GAME);
    await page
      .getByRole("alert")
      .getByText(/cannot run.*hero\.json/)
      .waitFor();
    assert.equal(await page.locator("b").count(), 0);
    errors.length = 0;
  }));

test("a damaged save is named, and is kept when a new game is started", () =>
  withGame([], {}, async (page, errors) => {
    await page.goto(GAME);
    await page.evaluate(() => localStorage.setItem("platformer-save.json", '{"feet": [7'));
    await page.goto(GAME);
    await page.getByRole("alert").getByText("platformer-save.json").waitFor();
    errors.length = 0;
    await page.getByRole("button", { name: "start a new game" }).click();
    await showsAHeart(page, 2);
    assert.equal(await page.evaluate(() => localStorage.getItem("platformer-save.json.damaged")), '{"feet": [7');
  }));

test("the pages' wasm is within its budget", () => {
  const gzipped = (name) => gzipSync(readFileSync(`${WEB}/generated/${name}_bg.wasm`)).length;
  assert.ok(gzipped("game") < 2_000_000, `the platformer has ${gzipped("game")} bytes`);
  assert.ok(gzipped("playground") < 3_000_000, `the playground has ${gzipped("playground")} bytes`);
});

test("it draws with WebGL2 when the browser refuses a WebGPU device", () =>
  withGame(WEBGPU, {}, async (page) => {
    await page.addInitScript(() => {
      GPUAdapter.prototype.requestDevice = () => Promise.reject(new DOMException("no memory", "OperationError"));
    });
    await page.goto(GAME);
    await showsAHeart(page, 2);
    assert.ok(await hasContext(page, "webgl2"));
  }));

test("flat varyings come from the first vertex where the browser offers that", () =>
  withGame([], {}, async (page) => {
    await page.addInitScript(() => {
      const { getExtension } = WebGL2RenderingContext.prototype;
      const offered = {
        FIRST_VERTEX_CONVENTION_WEBGL: 0x8e4d,
        provokingVertexWEBGL: (mode) => (window.convention = mode),
      };
      WebGL2RenderingContext.prototype.getExtension = function (name) {
        return name === "WEBGL_provoking_vertex" ? offered : getExtension.call(this, name);
      };
    });
    await page.goto(GAME);
    await showsAHeart(page, 2);
    assert.equal(await page.evaluate(() => window.convention), 0x8e4d);
  }));

test("a key that comes up while Command is down does not stick", () =>
  withGame([], {}, async (page) => {
    await page.goto(GAME);
    const start = await showsAHeart(page, 2);
    // A Mac sends no event when the arrow comes up.
    await page.$eval("canvas", (canvas) => {
      const send = (type, key, code) =>
        canvas.dispatchEvent(new KeyboardEvent(type, { key, code, metaKey: type === "keydown" }));
      send("keydown", "Meta", "MetaLeft");
      send("keydown", "ArrowRight", "ArrowRight");
      send("keyup", "Meta", "MetaLeft");
    });
    await frames(page, 90);
    const moved = (await Picture.of(page)).differenceFrom(start);
    assert.ok(moved < 0.3, `${moved} of the picture has changed`);
  }));
