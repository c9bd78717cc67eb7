// Which of the npm package's comments show, and how large, when many come at once.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, eventually, frames, Picture, withPage } from "./browser.js";
import { boxes, browser, emit, GREEN, holdTime, open, passTime, RED, seek, shown, showsAt } from "./danmaku-site.js";

/** Eight a second, of which every tenth is the same. */
const RUSH = Array.from({ length: 80 }, (_, index) => ({
  time: index / 8,
  text: index % 10 === 0 ? "well played" : `this is number ${index}`,
}));

/** The height of each text that shows at any time. A comment crosses in 6 seconds, so none is missed. */
async function heightsOf(page, options) {
  await open(page, options);
  const heights = new Map();
  for (const time of [3, 7, 11, 15]) {
    await seek(page, time);
    for (const [text, [, top, , bottom]] of Object.entries(await boxes(page))) heights.set(text, bottom - top);
  }
  return heights;
}

test("a rush is folded, delayed and shrunk, so that nothing is lost", () =>
  withPage(browser, {}, async (page) => {
    const heights = await heightsOf(page, { comments: RUSH });
    assert.equal(heights.size, 73);
    assertNear([Math.min(...heights.values()), Math.max(...heights.values())], [14, 27], 2);
  }));

test("a size that is given is kept in a rush", () =>
  withPage(browser, {}, async (page) => {
    const isFullSize = (height) => Math.abs(height - 27) <= 2;
    const style = { fontSize: "20px" };
    for (const options of [
      { comments: RUSH, lines: 11 },
      { comments: RUSH.map((comment) => ({ ...comment, style })) },
    ]) {
      const heights = [...(await heightsOf(page, options)).values()];
      assert.ok(heights.length > 20 && heights.every(isFullSize), String(heights));
    }
    const comments = RUSH.map((comment, index) => (index % 10 === 5 ? { ...comment, style } : comment));
    const heights = [...(await heightsOf(page, { comments }))];
    const given = heights.filter(([text]) => text.endsWith("5")).map(([, height]) => height);
    assert.ok(given.length > 4 && given.every(isFullSize), String(given));
    assert.ok(heights.some(([, height]) => height < 20));
  }));

test("a repeat that is emitted during playback is counted where the first one flies", () =>
  withPage(browser, {}, async (page) => {
    await open(page);
    // The first one comes before the instance has drawn a frame.
    await page.evaluate(() => {
      window.danmaku.destroy();
      window.danmaku = new window.Danmaku(window.options).emit({ text: "gg", style: { color: "#0f0" } });
    });
    await seek(page, 3);
    const [left, top, right, bottom] = (await Picture.of(page)).boxOf(GREEN, 60);
    await page.evaluate(() => void window.danmaku.emit({ text: "gg\n", style: { color: "#0f0" } }));
    await eventually(async () => {
      const marked = (await Picture.of(page)).boxOf(GREEN, 60);
      assert.ok(marked[0] === left && marked[2] > right + 10 && marked[2] < right + 40, `${marked} after ${left}`);
    });
    assert.ok(top > 0 && bottom <= 27);
    assert.equal(await page.evaluate((x) => window.danmaku.commentAt(x, 40), left + 5), undefined);
  }));

test("every one of 24 live paid messages shows, and frames stop after the last", () =>
  withPage(browser, {}, async (page) => {
    await holdTime(page);
    await open(page, { live: true });
    await page.evaluate(() => {
      for (let index = 0; index < 24; index++) window.danmaku.emit({ text: `card ${index}`, paid: "$5" });
    });
    const seen = await page.evaluate(async () => {
      const texts = new Set();
      for (let second = 0; second < 90; second++, window.heldTime += 1000) {
        await new Promise(requestAnimationFrame);
        for (let y = 0; y < 300; y += 10) texts.add(window.danmaku.commentAt(50, y)?.text);
      }
      return [...texts].filter(Boolean);
    });
    assert.deepEqual(
      seen,
      Array.from({ length: 24 }, (_, index) => `card ${index}`),
    );
    const asked = await page.evaluate(async () => {
      const ask = window.requestAnimationFrame;
      let count = 0;
      window.requestAnimationFrame = (callback) => ask(callback, count++);
      for (let frame = 0; frame < 3; frame++) await new Promise(ask);
      return count;
    });
    assert.equal(asked, 0);
  }));

for (const live of [false, true]) {
  test(`a comment that is emitted while a file loads is kept, with ${live ? "no" : "a"} video`, () =>
    withPage(browser, {}, async (page) => {
      await holdTime(page);
      await open(page, { live });
      await page.evaluate(async () => {
        window.danmaku.emit({ text: "replaced", mode: "top" });
        const loading = window.danmaku.load(new File(['<i><d p="0,4">loaded</d></i>'], "a.xml"));
        window.danmaku.emit({ text: "mine", mode: "top", own: true });
        await loading;
      });
      await eventually(async () => assert.deepEqual(await shown(page), ["loaded", "mine"]));
    }));

  test(`one large first comment does not set the height of the lanes, with ${live ? "no" : "a"} video`, () =>
    withPage(browser, {}, async (page) => {
      await holdTime(page);
      await open(page, { live, margin: { bottom: 0 } });
      const pass = (from, to) => (live ? passTime(page, to - from) : seek(page, to));
      await page.evaluate(() => void window.danmaku.emit({ text: "large", style: { fontSize: "72px" } }));
      await pass(0, 10);
      await page.evaluate(() => {
        for (let index = 0; index < 8; index++)
          window.danmaku.emit({ text: String(index), style: { fontSize: "20px" } });
      });
      await frames(page, 2);
      await pass(10, 11);
      const tops = Object.values(await boxes(page)).map(([, top]) => top);
      assert.equal(new Set(tops).size, 8, String(tops));
    }));
}

test("comments keep clear of the player's controls, or of the margins that are given", () =>
  withPage(browser, {}, async (page) => {
    // Lanes are 27 pixels high, so 8 of them fit above the usual 72 pixels, and 11 in the whole height.
    for (const [margin, top, bottom] of [
      [undefined, 0, 216],
      [{ bottom: 0 }, 0, 297],
      [{ top: 40, bottom: 120 }, 40, 175],
    ]) {
      await open(page, { margin });
      await emit(page, "#f00", 0, "top");
      await emit(page, "#0f0", 0, "bottom");
      await page.evaluate(() => void window.danmaku.emit({ text: "card", paid: "$5", time: 7 }));
      await showsAt(page, RED, [250, top, 350, top + 27]);
      await showsAt(page, GREEN, [250, bottom - 27, 350, bottom]);
      await seek(page, 7);
      assertNear([(await boxes(page)).card[3]], [bottom], 4);
    }
  }));
