// The `<multiplane-scene>` element: as `multiplane export` writes it, and as an npm package.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import {
  assertNear,
  BINARY,
  eventually,
  frames,
  launch,
  Picture,
  scratchFolder,
  serve,
  skip,
  WEB,
  WEBGPU,
  withPage,
} from "./browser.js";

const RED = [255, 0, 0];
const folder = scratchFolder();
const site = await serve(folder);
const browser = await launch();
after(() => Promise.all([site.close(), browser.close()]));

const run = (command, ...given) => execFileSync(command, given, { cwd: folder, encoding: "utf8", stdio: "pipe" });
function write(name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
}

/** The square goes right at 20 a second. The post stands in the middle, at depth 1. */
write(
  "moving.toml",
  `version = 1\n[[sprite]]\ncolor = "#f00"\nsize = [20, 20]\nposition = [-200, 0]\nvelocity = [20, 0]`,
);
write("post.toml", `version = 1\n[[sprite]]\ncolor = "#f00"\nsize = [20, 20]`);
cpSync(`${WEB}/scene/dist/multiplane-scene.js`, join(folder, "player.js"));

let pages = 0;
async function open(page, body) {
  const name = `page-${++pages}.html`;
  write(
    name,
    `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">${body}<script src="player.js"></script>`,
  );
  await page.goto(site.url + name);
}
const playing = (page) => page.locator("multiplane-scene canvas").waitFor();
const squareOf = async (page) => (await Picture.of(page)).boxOf(RED);
const showsSquare = (page, box) => eventually(async () => assertNear(await squareOf(page), box, 1.5));

test("the player is under 1 MB gzipped, both as it is built and as it is stored", () => {
  for (const path of ["scene/dist", "../crates/cli/player"]) {
    const { length } = gzipSync(readFileSync(join(WEB, path, "multiplane-scene.js")));
    assert.ok(length < 1_000_000, `${path} has ${length} bytes`);
  }
});

test("the stored player draws each demo as `multiplane render` does; if not, run `web/build player`", { skip }, () =>
  withPage(browser, { reducedMotion: "reduce" }, async (page) => {
    for (const name of readdirSync(`${WEB}/../assets`).filter((name) => /^[a-z]+\.toml$/.test(name))) {
      run(BINARY, "export", `${WEB}/../assets/${name}`, "-o", `demo-${name}`);
      run(BINARY, "render", `${WEB}/../assets/${name}`, "--size", "640x360", "--renderer", "cpu", "-o", "demo.png");
      await page.goto(`${site.url}demo-${name}/`);
      await playing(page);
      const difference = (await Picture.of(page)).differenceFrom(new Picture(readFileSync(join(folder, "demo.png"))));
      // The page leaves out comments.
      assert.ok(difference < 0.02, `${name} differs in ${difference} of its pixels`);
    }
  }),
);

test("an exported page shows its still until the scene has loaded, and plays from a disk too", { skip }, () =>
  withPage(browser, {}, async (page) => {
    run("ffmpeg", "-f", "lavfi", "-i", "color=red:20x20", "-frames:v", "1", "a #1.jpg");
    write("photo.toml", `version = 1\n[[sprite]]\nimage = "a #1.jpg"`);
    run(BINARY, "export", "photo.toml", "-o", "photo");
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route("**/*.toml", (route) => held.then(() => route.continue()));
    await page.goto(`${site.url}photo/`);
    // The still is twice the page's size.
    await showsSquare(page, [315, 175, 325, 185]);
    release();
    await showsSquare(page, [310, 170, 330, 190]);

    await page.goto(`file://${folder}/photo/index.html`);
    await showsSquare(page, [310, 170, 330, 190]);
  }),
);

test("it draws with WebGPU, and goes on with the CPU when the device is lost", async () => {
  const withGpu = await launch(WEBGPU);
  await withPage(withGpu, {}, async (page) => {
    await page.addInitScript(() => {
      const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = async function (...given) {
        return (window.device = await requestDevice.apply(this, given));
      };
    });
    const has = (kind) => page.locator("canvas").evaluate((canvas, kind) => canvas.getContext(kind) !== null, kind);
    await open(page, `<multiplane-scene src="post.toml"></multiplane-scene>`);
    await showsSquare(page, [310, 170, 330, 190]);
    assert.ok(await has("webgpu"));
    await page.evaluate(() => window.device.destroy());
    await eventually(async () => assert.ok(await has("2d")));
    await showsSquare(page, [310, 170, 330, 190]);
  }).finally(() => withGpu.close());
});

test("it loads and plays only while it is on screen", () =>
  withPage(browser, {}, async (page) => {
    await page.addInitScript(() => {
      const { putImageData } = CanvasRenderingContext2D.prototype;
      window.draws = 0;
      CanvasRenderingContext2D.prototype.putImageData = function (...given) {
        window.draws++;
        putImageData.apply(this, given);
      };
    });
    const drawsIn = async (count) => {
      await frames(page, 5);
      const before = await page.evaluate(() => window.draws);
      await frames(page, count);
      return (await page.evaluate(() => window.draws)) - before;
    };
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await open(page, `<div style="height: 2000px"></div><multiplane-scene src="moving.toml"></multiplane-scene>`);
    await frames(page, 10);
    assert.ok(!requests.some((url) => url.endsWith(".toml")));
    await page.evaluate(() => scrollTo(0, 2000));
    await playing(page);
    assert.ok((await drawsIn(10)) >= 9);
    await page.evaluate(() => scrollTo(0, 0));
    assert.equal(await drawsIn(10), 0);
  }));

test("with reduced motion it stands still, and it moves when that is turned off", () =>
  withPage(browser, { reducedMotion: "reduce" }, async (page) => {
    await open(page, `<multiplane-scene src="moving.toml" follow="pointer"></multiplane-scene>`);
    await playing(page);
    await page.mouse.move(0, 0);
    await frames(page, 30);
    assert.deepEqual(await squareOf(page), [110, 170, 130, 190]);
    await page.emulateMedia({ reducedMotion: "no-preference" });
    await eventually(async () => assert.ok((await squareOf(page))[0] > 130));
  }));

// At the end of its travel the camera has a zoom of 1.1, and the post has moved by a 20th of the element.
test("the camera follows the pointer, or the page's scrolling", () =>
  withPage(browser, {}, async (page) => {
    await open(page, `<multiplane-scene src="post.toml" follow="pointer"></multiplane-scene>`);
    await showsSquare(page, [309, 169, 331, 191]);
    await page.mouse.move(0, 180);
    await showsSquare(page, [341, 169, 363, 191]);

    await open(
      page,
      `<multiplane-scene src="post.toml" follow="scroll"></multiplane-scene><p style="margin: 0; height: 100px">`,
    );
    await showsSquare(page, [309, 187, 331, 209]);
    await page.evaluate(() => scrollTo(0, 100));
    await showsSquare(page, [309, 51, 331, 73]);
  }));

test("a scene with a mistake sends an error that names its line, and a new `src` mends it", () =>
  withPage(browser, {}, async (page, errors) => {
    write("bad.toml", "version = 1\n[camera]\nzom = 2");
    await open(page, `<multiplane-scene src="bad.toml" onerror="window.said = event.message"></multiplane-scene>`);
    await page.waitForFunction(() => /bad\.toml:3: unknown key/.test(window.said));
    assert.equal(errors.splice(0).length, 1);
    await page.locator("multiplane-scene").evaluate((element) => element.setAttribute("src", "post.toml"));
    await showsSquare(page, [310, 170, 330, 190]);
  }));

test("the npm package works from its tarball in a Vite project, with its types", () =>
  withPage(browser, {}, async (page) => {
    const tarball = run("npm", "pack", `${WEB}/scene`).trim().split("\n").at(-1);
    const installed = join(folder, "app/node_modules/multiplane-scene");
    mkdirSync(installed, { recursive: true });
    run("tar", "xf", tarball, "--strip-components=1", "-C", installed);
    write(
      "app/index.html",
      `<link rel="icon" href="data:,"><body style="margin: 0"><script type="module" src="main.ts"></script>`,
    );
    write(
      "app/main.ts",
      `import "multiplane-scene";
      import type { MultiplaneScene } from "multiplane-scene";
      const scene: MultiplaneScene = document.createElement("multiplane-scene");
      scene.setAttribute("src", "/post.toml");
      document.body.append(scene);`,
    );
    run(
      `${WEB}/node_modules/.bin/tsc`,
      "--noEmit",
      "--strict",
      "--module",
      "preserve",
      "--target",
      "es2022",
      "app/main.ts",
    );
    await build({ root: join(folder, "app"), base: "./", logLevel: "error" });
    await page.goto(`${site.url}app/dist/`);
    await showsSquare(page, [310, 170, 330, 190]);
  }));
