// The npm package while its speed, its container, its font or its video changes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertNear, eventually, frames, withPage } from "./browser.js";
import { boxes, browser, CROWD, emit, holdTime, open, passTime, RED, seek, showsAt } from "./danmaku-site.js";

const setStyle = (page, style) =>
  page.$eval("#player", (player, style) => void Object.assign(player.style, style), style);
const boxOf = async (page, text) => (await boxes(page))[text];

test("a change of speed or width moves no comment of a video, until a seek", () =>
  withPage(browser, {}, async (page) => {
    await open(page, { comments: CROWD.filter(({ mode }) => mode === "rtl") });
    await seek(page, 9);
    const before = await boxes(page);
    assert.ok(Object.keys(before).length > 15);
    await page.evaluate(() => (window.danmaku.speed = 250));
    await frames(page, 3);
    assert.deepEqual(await boxes(page), before);

    await setStyle(page, { width: "400px" });
    await frames(page, 3);
    const narrowed = await boxes(page);
    for (const [text, box] of Object.entries(before)) if (box[2] < 400) assert.deepEqual(narrowed[text], box, text);

    await seek(page, 9);
    const sought = await boxes(page);
    await page.evaluate(async () => {
      window.danmaku.destroy();
      window.danmaku = new window.Danmaku({ ...window.options, speed: 250 });
    });
    await eventually(async () => assert.deepEqual(await boxes(page), sought));
  }));

test("playing, pausing and emitting after a change of speed do not lay the past out again", () =>
  withPage(browser, {}, async (page) => {
    await open(page);
    await emit(page, "#f00", 1);
    await seek(page, 4);
    const time = await page.evaluate(async () => {
      window.danmaku.speed = 5;
      await new Promise(requestAnimationFrame);
      await window.video.play();
      while (window.video.currentTime < 4.5) await new Promise(requestAnimationFrame);
      window.danmaku.emit({ text: "late", time: 3.5, mode: "bottom" });
      window.video.pause();
      await new Promise((resolve) => (window.video.onpause = resolve));
      return window.video.currentTime;
    });
    // The comment goes 700 pixels in 600 / 5 seconds.
    const left = 250 - ((time - 4) * 700) / 120;
    await showsAt(page, RED, [left, 0, left + 100, 27].map(Math.round));
    assert.ok(await boxOf(page, "late"));
  }));

test("a live comment goes on from where it is when the speed, the width or the font's size changes", () =>
  withPage(browser, {}, async (page) => {
    await holdTime(page);
    await open(page, { live: true });
    await emit(page, "#f00");
    await passTime(page, 3);
    await showsAt(page, RED, [250, 0, 350, 27]);
    // From here on it goes 700 pixels in 3 seconds.
    await page.evaluate(() => (window.danmaku.speed = 200));
    await frames(page, 2);
    await passTime(page, 0.3);
    await showsAt(page, RED, [180, 0, 280, 27]);
    await setStyle(page, { width: "300px" });
    await frames(page, 2);
    await passTime(page, 0.3);
    await showsAt(page, RED, [110, 0, 210, 27]);
    // DPlayer, for one, makes its font smaller when it is narrow.
    await setStyle(page, { width: "280px", fontSize: "16px" });
    await showsAt(page, RED, [88, 0, 168, 22]);
  }));

test("with `lines`, comments grow with the container from where they are", () =>
  withPage(browser, { viewport: { width: 900, height: 450 } }, async (page) => {
    await open(page, { lines: 300 / 27 });
    await emit(page, "#f00", 1);
    await seek(page, 4);
    await page.evaluate(() => (window.danmaku.speed = 50));
    await frames(page, 2);
    await setStyle(page, { width: "900px", height: "450px" });
    await showsAt(page, RED, [375, 0, 525, 40]);
  }));

for (const live of [false, true]) {
  test(`an instance that is made in full screen shows, with ${live ? "no media" : "media"}`, () =>
    withPage(browser, {}, async (page) => {
      await open(page, { live, speed: 5 });
      await page.evaluate(async () => {
        window.danmaku.destroy();
        const changed = new Promise((resolve) => (document.onfullscreenchange = resolve));
        await window.video.requestFullscreen();
        await changed;
        window.danmaku = new window.Danmaku(window.options);
      });
      await emit(page, "#f00", 0, "top");
      await showsAt(page, RED, [270, 0, 370, 27]);
      await page.evaluate(() => document.exitFullscreen());
      await showsAt(page, RED, [250, 0, 350, 27]);
    }));
}

test("a late web font is measured with no `loadingdone` event, and live repeats and queued cards outlast that", () =>
  withPage(browser, {}, async (page) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const path = execFileSync("fc-match", ["--format=%{file}", "Noto Sans"], { encoding: "utf8" });
    await page.route("**/late.ttf", (route) => released.then(() => route.fulfill({ path })));
    await page.addInitScript(() =>
      document.fonts.addEventListener("loadingdone", (event) => event.stopImmediatePropagation()),
    );
    await holdTime(page);
    await open(page, { live: true, speed: 5 });
    await page.addStyleTag({ content: "@font-face { font-family: Late; src: url(late.ttf); size-adjust: 200% }" });
    await page.evaluate(() => {
      const style = { fontFamily: "Late, sans-serif", color: "#0f0" };
      for (let count = 0; count < 3; count++) window.danmaku.emit({ text: "mmmmmmmm", mode: "top", style });
      for (let index = 0; index < 4; index++) window.danmaku.emit({ text: `card ${index}`, paid: "$5" });
    });
    await passTime(page, 12);
    const before = await boxes(page);

    // The count of repeats is drawn as the comment is painted again.
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.written = [];
      CanvasRenderingContext2D.prototype.fillText = function (...given) {
        window.written.push(given[0]);
        fillText.apply(this, given);
      };
    });
    release();
    const widthOf = ([left, , right]) => right - left;
    await eventually(async () => assert.ok(widthOf(await boxOf(page, "mmmmmmmm")) > 1.5 * widthOf(before.mmmmmmmm)));
    assert.ok(await page.evaluate(() => window.written.includes("×3")));
    assertNear(await boxOf(page, "card 1"), before["card 1"]);
    await passTime(page, 10);
    assert.ok(await boxOf(page, "card 2"));
  }));
