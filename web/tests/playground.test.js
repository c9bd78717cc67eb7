// The playground's picture, editor, sliders and messages.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertNear, eventually, frames, launch, Picture, WEB, WEBGPU, withPage } from "./browser.js";
import {
  browser,
  button,
  DESKTOP,
  drop,
  GREEN,
  hasText,
  isIn,
  linkTo,
  PHONE,
  placeOf,
  png,
  ready,
  RED,
  saved,
  says,
  SCENE,
  shows,
  showsAt,
  site,
  slider,
  stage,
  STILL,
  swipe,
  text,
  type,
  valueOf,
  visit,
  write,
  writeLayers,
  BLUE,
} from "./playground.js";

const loaded = (page) => page.locator("#loading").waitFor({ state: "hidden" });
const HERO = '[[sprite]]\nname = "hero"\ncolor = "#f00"\nsize = [20, 20]';

test("every demo plays beside its file, and with reduced motion it starts still", () =>
  withPage(browser, STILL, async (page) => {
    await page.goto(site.url);
    await ready(page);
    const names = readdirSync(`${WEB}/../assets`).filter((name) => /^[a-z]+\.toml$/.test(name));
    assert.equal(await page.locator("nav button").count(), names.length);
    let last = new Picture(png(RED, 1, 1));
    for (const name of names) {
      await button(page, name.replace(".toml", "")).click();
      await isIn(page, name.replace(".toml", ""));
      await loaded(page);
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

for (const [kind, flags] of Object.entries({ webgl2: undefined, webgpu: WEBGPU })) {
  test(`on ${kind}, the text, the sliders and the picture follow each other, and a mistake costs nothing`, async (t) => {
    const own = flags && (await launch(flags));
    t.after(() => own?.close());
    await withPage(own ?? browser, DESKTOP, async (page) => {
      await visit(page);
      await showsAt(page, RED, [-60, -10, -40, 10]);
      assert.ok(await page.$eval("#multiplane", (canvas, kind) => canvas.getContext(kind) !== null, kind));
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

      await drop(page, writeLayers("layers"));
      await shows(page, BLUE, RED);

      // The canvas takes the arrows, and must not trap the keyboard.
      await page.locator("#multiplane").press("Tab");
      assert.equal(await page.evaluate(() => document.activeElement.id), "pause");
    });
  });
}

test("edits survive a reload and a link, and the scene and its picture can be saved", () =>
  withPage(browser, { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    const edited = `${SCENE.replace("#f00", "#0f0")}# 草 🦊`;
    await visit(page);
    await type(page, edited);
    await page.reload();
    await showsAt(page, GREEN, [-60, -10, -40, 10]);

    assert.equal(String((await saved(page)).bytes), edited);
    const picture = new Picture((await saved(page, "Save picture")).bytes);
    assertNear(picture.boxOf(GREEN), (await stage(page)).boxOf(GREEN));

    await page.getByRole("button", { name: "Copy link" }).click();
    await page.getByText("The link is copied.").waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await withPage(browser, STILL, async (stranger) => {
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
    const hero = `${HERO}\nvelocity = [0, 2]`;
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

test("it shows that it is loading, says when the engine cannot be downloaded, and can try again", () =>
  withPage(browser, STILL, async (page, errors) => {
    const request = new Promise((resolve) => page.route("**/*.wasm", resolve, { times: 1 }));
    await page.goto(linkTo(SCENE));
    await page.getByText("Loading the engine…").waitFor();
    await (await request).fulfill({ status: 503 });
    await says(page, /engine could not be loaded: the server answered with the status 503/);
    await loaded(page);
    assert.match(errors.splice(0).join(), /503/);
    await button(page, "Try again").click();
    await showsAt(page, RED, [-60, -10, -40, 10]);
  }));

test("the demos' art is not in the wasm, and only the art that a scene names is fetched", () =>
  withPage(browser, STILL, async (page, errors) => {
    const wasm = readdirSync(`${WEB}/site`).find((name) => /^playground.*\.wasm$/.test(name));
    assert.ok(!readFileSync(`${WEB}/site/${wasm}`).includes(readFileSync(`${WEB}/../assets/art/fox.png`)));

    const fetched = [];
    page.on("request", (request) => fetched.push(...(/\/demos\/(.*)/.exec(request.url())?.slice(1) ?? [])));
    await visit(page, 'version = 1\n[[sprite]]\nimage = "art/sun.png"');
    assert.deepEqual(fetched, ["art/sun.png"]);

    // The route stays after its one failure. Removing it while other downloads begin can lose their request events.
    let attempts = 0;
    await page.route("**/peaks.png", (route) => (attempts++ === 0 ? route.abort() : route.continue()));
    await button(page, "chat").click();
    await says(page, "art/peaks.png could not be downloaded");
    errors.splice(0);
    await button(page, "Try again").click();
    await slider(page, "Depth of peaks").waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
    const chat = ["art/forest.png", "art/peaks.png", "art/peaks.png", "art/twinkle.png", "chatter.txt"];
    assert.deepEqual(fetched.slice(1).sort(), chat);
  }));

test("a slow drag of a slider is one undo step, and so is a held key", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    assert.ok(await button(page, "Undo").isDisabled());
    const { x, y, width } = await slider(page, "Zoom").boundingBox();
    await page.mouse.move(x + width / 2, y + 8);
    await page.mouse.down();
    for (const part of [0.6, 0.8, 1]) {
      await sleep(550);
      await page.mouse.move(x + width * part, y + 8);
    }
    await page.mouse.up();
    const zoomed = SCENE.replace("[100, 0]\n", "[100, 0]\nzoom = 4\n");
    assert.equal(await text(page), zoomed);
    await slider(page, "Parallax of far").focus();
    for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("ArrowRight");
    await page.keyboard.up("ArrowRight");

    await page.keyboard.press("Control+z");
    assert.equal(await text(page), zoomed);
    await button(page, "Undo").click();
    assert.equal(await text(page), SCENE);
    await showsAt(page, RED, [-60, -10, -40, 10]);
    await button(page, "Redo").click();
    assert.equal(await text(page), zoomed);
  }));

test("a slider can return to its first value, and reach 1 and infinity", () =>
  withPage(browser, STILL, async (page) => {
    const layers = { sky: "depth = inf", odd: "parallax = 0.3337", back: "parallax = -2", plain: "depth = 7" };
    const scene = `version = 1\n${Object.entries(layers)
      .map(([name, key]) => `[[layer]]\nname = "${name}"\n${key}\n`)
      .join("")}`;
    await visit(page, scene);
    for (const name of ["Zoom", "Depth of sky", "Parallax of odd", "Parallax of back", "Parallax of plain"]) {
      const keys = name === "Depth of sky" ? ["ArrowLeft", "ArrowRight"] : ["ArrowRight", "ArrowLeft"];
      await slider(page, name).press(keys[0]);
      assert.notEqual(await text(page), scene, name);
      await slider(page, name).press(keys[1]);
      assert.equal(await text(page), scene, name);
    }

    // A mouse has fewer pixels than the track has steps.
    const { x, y, width } = await slider(page, "Depth of plain").boundingBox();
    const values = new Set();
    await page.mouse.move(x, y + 8);
    await page.mouse.down();
    for (let pixel = 0; pixel <= width + 6; pixel += 6) {
      await page.mouse.move(x + pixel, y + 8);
      values.add(await valueOf(page, "Depth of plain"));
    }
    await page.mouse.up();
    assert.ok(
      ["1", "7", "∞"].every((value) => values.has(value)),
      [...values].join(),
    );
    assert.equal(await text(page), scene.replace("depth = 7", "depth = inf"));
  }));

test("after a drag, the camera can be given back to its target, which stays where it has walked", () =>
  withPage(browser, DESKTOP, async (page) => {
    const post = '[[sprite]]\ncolor = "#0f0"\nsize = [20, 20]\nposition = [0, -50]';
    await visit(
      page,
      `version = 1\n[camera]\nfollow = "hero"\nhalf_life = 0\n${HERO}\ncontrol = { speed = 900 }\n${post}`,
    );
    const { x, y, width, height } = await page.locator("#stage").boundingBox();
    await page.mouse.click(x + width / 2 + 100, y + height / 2);
    await showsAt(page, GREEN, [-110, -60, -90, -40]);
    assert.ok(await button(page, "Return the camera").isHidden());
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + 180, y + height / 2, { steps: 2 });
    await showsAt(page, RED, [70, -10, 90, 10]);
    await page.mouse.up();
    await button(page, "Return the camera").click();
    await showsAt(page, RED, [-10, -10, 10, 10]);
    await showsAt(page, GREEN, [-110, -60, -90, -40]);
    await button(page, "Return the camera").waitFor({ state: "hidden" });
  }));

test("on a phone it fits the screen, a finger drags the view, and scrolling moves no slider", () =>
  withPage(browser, PHONE, async (page) => {
    await visit(page);
    await showsAt(page, RED, [-60, -10, -40, 10]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    let lift = await swipe(page, [100, 250], [140, 250], [180, 250]);
    // The finger has moved the world by 80, and so this layer by 40.
    await showsAt(page, RED, [-20, -10, 0, 10]);
    await lift();

    const { x, y, width } = await slider(page, "Zoom").boundingBox();
    lift = await swipe(page, [x + 90, y + 8], [x + 120, y + 10], [x + width, y + 10]);
    await lift();
    await hasText(page, /zoom = 4/);
    await button(page, "Undo").tap();
    await eventually(async () => assert.equal(await text(page), SCENE));
    assert.equal(await page.evaluate(() => scrollY), 0);

    lift = await swipe(page, ...[0, 1, 2, 3].map((step) => [x + 20 + step * 4, y + 8 - step * 30]));
    await lift();
    await page.waitForFunction(() => scrollY > 30);
    assert.equal(await text(page), SCENE);
  }));

test("messages are in sight wherever the page is scrolled, can be dismissed, and go when they no longer apply", () =>
  withPage(browser, { ...PHONE, reducedMotion: "reduce", permissions: ["clipboard-write"] }, async (page) => {
    const isInSight = async (pattern) => {
      await says(page, pattern);
      const { y, height } = await page.locator("#messages").boundingBox();
      assert.ok(y >= 0 && y + height <= PHONE.viewport.height / 2, `${y}`);
    };
    await visit(page);
    await page.locator("#files").setInputFiles(write("notes.pdf", "%PDF"));
    await isInSight(/^notes\.pdf: /);
    await slider(page, "Zoom").press("End");
    assert.equal(await page.locator(".message").count(), 0);

    await type(page, `${SCENE}[[layer]]\nname = "Far"`);
    await isInSight(/Line 11: this adds a layer/);
    await type(page, `${SCENE}sise = 2`);
    await isInSight(/Line 11: unknown key/);
    await button(page, "Dismiss").tap();
    assert.equal(await page.locator(".message").count(), 0);
    await type(page, `${SCENE}colour = 2`);
    await isInSight(/colour/);
    await type(page, SCENE);
    await page.locator(".message").waitFor({ state: "detached" });

    await button(page, "Copy link").tap();
    await isInSight("The link is copied.");
  }));
