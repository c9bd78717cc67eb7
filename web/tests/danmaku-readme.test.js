// The npm package's README, followed in an empty folder. The commands and the pages that run here are read from it.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, preview } from "vite";
import { assertNear, eventually, launch, makeVideo, Picture, scratchFolder, WEB, withPage } from "./browser.js";

const README = readFileSync(`${WEB}/danmaku/README.md`, "utf8");
const codeIn = (heading, language) =>
  README.split(`\n## ${heading}\n`)[1].split(`\`\`\`${language}\n`)[1].split("```")[0];

const parent = scratchFolder();
const project = join(parent, "site");
symlinkSync(join(WEB, ".."), join(parent, "multiplane"));
mkdirSync(project);
const offline = { ...process.env, npm_config_offline: "true", npm_config_audit: "false" };
execSync(`set -e\n${codeIn("Start", "sh")}`, { cwd: project, env: offline, stdio: "pipe" });
for (const name of ["artplayer", "dplayer"])
  symlinkSync(`${WEB}/node_modules/${name}`, join(project, "node_modules", name));

const files = join(project, "public");
mkdirSync(files);
cpSync(makeVideo(files), join(files, "small.webm"));
writeFileSync(join(files, "favicon.ico"), "");
writeFileSync(join(files, "comments.xml"), '<i><d p="0,5,25,65280">██████</d><d p="20,5,25,65535">██████</d></i>');
const PAGES = { index: "Start", artplayer: "With Artplayer 5", dplayer: "With DPlayer" };
for (const [name, heading] of Object.entries(PAGES)) {
  // The one line that is added lets a test reach what the page has made.
  const exposed = `Object.assign(window, { Danmaku, danmaku${name === "index" ? "" : ", player"} });</script>`;
  writeFileSync(join(project, `${name}.html`), codeIn(heading, "html").replace("</script>", exposed));
}
const input = Object.keys(PAGES).map((name) => join(project, `${name}.html`));
await build({ root: project, logLevel: "error", build: { rolldownOptions: { input } } });

const server = await preview({ root: project, logLevel: "error", preview: { host: "127.0.0.1", port: 0 } });
const browser = await launch();
after(() => Promise.all([server.close(), browser.close()]));

const DESKTOP = { viewport: { width: 816, height: 500 } };
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const CYAN = [0, 255, 255];
const GREEN = [0, 255, 0];
const GOLD = [255, 215, 0];
const RECIPES = [
  { name: "artplayer", controls: ".art-progress .art-control-progress-inner", root: ".art-video-player" },
  { name: "dplayer", controls: ".dplayer-bar-wrap", root: ".dplayer" },
];

async function visit(page, name) {
  await page.goto(`${server.resolvedUrls.local[0]}${name}.html`);
  await page.waitForFunction(() => window.danmaku && document.querySelector("video").readyState >= 2);
}

/** Waits for a colour to show in the middle of the window's width, and gives its box. */
const centred = (page, color) =>
  eventually(async () => {
    const picture = await Picture.of(page);
    const box = picture.boxOf(color, 6);
    assertNear([box?.[0] + box?.[2]], [picture.width], 4);
    return box;
  });

/** Puts an instance on another container in place of the recipe's. */
const moveTo = (page, selector) =>
  page.evaluate((selector) => {
    window.danmaku.destroy();
    window.danmaku = new window.Danmaku({ container: document.querySelector(selector), media: window.player.video });
    return window.danmaku.load("comments.xml");
  }, selector);

test("the first page shows its comments", () =>
  withPage(browser, DESKTOP, async (page) => {
    await visit(page, "index");
    await centred(page, GOLD);
    await page.$eval("video", (video) => (video.currentTime = 4));
    await page.waitForFunction(() => window.danmaku.commentAt(350, 55)?.text === "Hello");
  }));

for (const { name, controls, root } of RECIPES) {
  test(`the recipe for ${name} follows a seek and both kinds of full screen, and goes with the player`, () =>
    withPage(browser, DESKTOP, async (page) => {
      await visit(page, name);
      assert.ok((await centred(page, GREEN))[1] >= 8);
      await page.evaluate(() => void (window.player.video.currentTime = 21));
      await centred(page, CYAN);
      for (const isWeb of [false, true]) {
        const setFullScreen = (isOn) =>
          page.evaluate(
            ([isWeb, isOn]) => {
              const { player } = window;
              if (player.fullScreen) player.fullScreen[isOn ? "request" : "cancel"](isWeb ? "web" : "browser");
              else player[isWeb ? "fullscreenWeb" : "fullscreen"] = isOn;
            },
            [isWeb, isOn],
          );
        await setFullScreen(true);
        await eventually(async () => assert.ok((await centred(page, CYAN))[1] < 8));
        await setFullScreen(false);
        await eventually(async () => assert.ok((await centred(page, CYAN))[1] >= 8));
      }
      await page.evaluate(() => window.player.destroy());
      assert.equal(await page.evaluate(() => window.danmaku.commentAt(408, 20)), undefined);
    }));

  test(`cards and text keep above the controls of ${name}, on a desktop and on a phone`, async () => {
    for (const device of [DESKTOP, PHONE]) {
      await withPage(browser, device, async (page) => {
        await visit(page, name);
        await centred(page, GREEN);
        await page.evaluate(() => {
          window.danmaku.emit({ text: "████", mode: "bottom", own: true, style: { color: "gold" } });
          window.danmaku.emit({ text: "Thanks", paid: "$5", style: { color: "#f00" } });
        });
        const { y: controlsTop } = await page.locator(controls).boundingBox();
        assert.ok((await centred(page, GOLD))[3] <= controlsTop);
        // Where the card has to wait for the text, it has its turn by now.
        await page.evaluate(() => void (window.player.video.currentTime = 8));
        await eventually(async () => {
          const bottom = await page.evaluate(() => {
            for (let y = 500; y > 0; y--) if (window.danmaku.commentAt(40, y)?.paid) return y;
          });
          assert.ok(bottom < controlsTop, `${bottom} against ${controlsTop}`);
        });
      });
    }
  });

  test(`with all of ${name} as the container, comments are over the video and under the controls`, () =>
    withPage(browser, DESKTOP, async (page) => {
      await visit(page, name);
      await moveTo(page, root);
      await centred(page, GREEN);
      const { x, y, width, height } = await page.locator(controls).boundingBox();
      await page.mouse.move(400, 200);
      await page.addStyleTag({ content: "canvas { pointer-events: auto !important }" });
      const onTop = await page.evaluate(
        ([x, y]) => document.elementFromPoint(x, y).tagName,
        [x + width / 2, y + height / 2],
      );
      assert.notEqual(onTop, "CANVAS");
    }));
}

test("the outline is not taken from Artplayer's text shadow", () =>
  withPage(browser, DESKTOP, async (page) => {
    await visit(page, "artplayer");
    await page.addStyleTag({ content: ".art-video-player { --art-text-shadow-color: #f0f !important }" });
    await moveTo(page, ".art-danmuku");
    const [left, top, right, bottom] = await centred(page, GREEN);
    const clip = { x: left - 3, y: top - 3, width: right - left + 6, height: bottom - top + 6 };
    const picture = new Picture(await page.screenshot({ clip }));
    assert.equal(picture.boxOf([255, 0, 255], 120), undefined);
    assert.ok(picture.boxOf([0, 0, 0], 16));
  }));

test("comments follow the video that DPlayer puts in for another quality", () =>
  withPage(browser, DESKTOP, async (page) => {
    await visit(page, "dplayer");
    for (const [quality, time, color] of [
      [1, 21, CYAN],
      [0, 1, GREEN],
    ]) {
      await page.evaluate(
        (quality) =>
          new Promise((resolve) => {
            window.player.on("quality_end", resolve);
            window.player.switchQuality(quality);
          }),
        quality,
      );
      await page.evaluate((time) => window.player.seek(time), time);
      await centred(page, color);
    }
  }));
