// The npm package's chat box, emotes and density.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, eventually, Picture, withPage } from "./browser.js";
import { boxes, browser, GREEN, holdTime, open, passTime, RED, seek, shown } from "./danmaku-site.js";

const WINDOW = { viewport: { width: 600, height: 300 } };
const square = (color) =>
  `data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><rect width="8" height="8" fill="${color}"/></svg>`;

test("a chat box stacks messages from the bottom, wraps long ones, and is the same after a seek", () =>
  withPage(browser, WINDOW, async (page) => {
    const long = "a message that is far too long for one line of the box, and so has to go on in a second line";
    const comments = ["first", long, "last"].map((text, index) => ({ text, name: "Fox", time: 1 + index }));
    await open(page, { box: true, comments });
    await seek(page, 6);
    // A line is 27 pixels, and a message has 8 more.
    const found = await boxes(page);
    assertNear(
      [...found.first, ...found[long], ...found.last],
      [0, 168, 600, 203, 0, 203, 600, 265, 0, 265, 600, 300],
      2,
    );
    await seek(page, 1.8);
    assert.deepEqual(await shown(page), ["first"]);
    await seek(page, 6);
    assert.deepEqual(await boxes(page), found);
  }));

test("a live chat box shows every message of a rush in turn, and fades them out", () =>
  withPage(browser, WINDOW, async (page) => {
    await holdTime(page);
    await open(page, { box: { fadeAfter: 5 }, live: true });
    await page.evaluate(() => {
      for (let count = 0; count < 40; count++) window.danmaku.emit({ text: `n${count}` });
    });
    const seen = new Set();
    for (let step = 0; step < 30; step++) {
      await passTime(page, 0.1);
      for (const text of await shown(page)) seen.add(text);
    }
    assert.equal(seen.size, 40);
    await passTime(page, 8);
    assert.deepEqual(await shown(page), []);
  }));

test("an emote is a picture in place of its name, and only of its whole name", () =>
  withPage(browser, WINDOW, async (page) => {
    const comments = [
      { text: "fox owls", mode: "top", time: 1 },
      { text: "so:owl:", mode: "top", time: 20 },
    ];
    await open(page, { comments, emotes: { fox: square("red"), owl: square("lime") } });
    const sizeOf = async (color) => {
      const box = (await Picture.of(page)).boxOf(color);
      return box && [box[2] - box[0], box[3] - box[1]];
    };
    await seek(page, 2);
    await eventually(async () => assertNear(await sizeOf(RED), [25, 25], 2));
    assert.equal(await sizeOf(GREEN), undefined);
    await seek(page, 21);
    await eventually(async () => assertNear(await sizeOf(GREEN), [25, 25], 2));
  }));

test("the density is highest where the comments are, and goes with the instance", () =>
  withPage(browser, WINDOW, async (page) => {
    await open(page);
    const heights = await page.evaluate(async () => {
      const bar = document.body.appendChild(document.createElement("div"));
      const at = (share, count) => Array(count).fill({ text: "a", time: share * window.video.duration });
      const comments = [...at(0.252, 4), ...at(0.752, 16)];
      const danmaku = new window.Danmaku({ ...window.options, comments, density: bar });
      await danmaku.ready;
      await window.seek(1);
      const { width, height } = bar.firstChild;
      const column = (share) => bar.firstChild.getContext("2d").getImageData(share * width, 0, 1, height).data;
      const heights = [0.252, 0.5, 0.752].map(
        (share) => column(share).filter((level, index) => index % 4 === 3 && level).length / height,
      );
      danmaku.destroy();
      return [...heights, bar.children.length];
    });
    assert.deepEqual(heights, [0.5, 0, 1, 0]);
  }));
