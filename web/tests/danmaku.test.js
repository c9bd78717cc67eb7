// The npm package: its files, its methods, its drawing and its readers.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { createServer } from "vite";
import { assertNear, eventually, frames, launch, Picture, WEB, withPage } from "./browser.js";
import {
  browser,
  call,
  CROWD,
  emit,
  GREEN,
  installed,
  load,
  open,
  project,
  RED,
  run,
  seek,
  shown,
  showsAt,
  site,
} from "./danmaku-site.js";

test("all that a page can load is under 400 KB gzipped, and its types check", () => {
  const sizeOf = (name) => gzipSync(readFileSync(join(installed, name))).length;
  const scripts = readdirSync(installed).filter((name) => name.endsWith(".js"));
  assert.deepEqual(scripts, ["danmaku.global.js", "danmaku.js", "readers.js"]);
  assert.ok(Math.max(sizeOf(scripts[0]), sizeOf(scripts[1])) + sizeOf(scripts[2]) < 400_000);
  run(`${WEB}/node_modules/.bin/tsc`, "--noEmit", "--strict", "--module", "nodenext", "main.ts");
});

test("a comment is where its time, the speed and the size put it, and the methods of `danmaku` work", () =>
  withPage(browser, {}, async (page) => {
    await open(page);
    await emit(page, "#f00", 1);
    await seek(page, 4);
    // It has 600 / 100 seconds to go 700 pixels, and is halfway.
    await showsAt(page, RED, [250, 0, 350, 27]);
    assert.deepEqual(await page.evaluate(() => [249, 251].map((x) => window.danmaku.commentAt(x, 10)?.text)), [
      undefined,
      "#f00",
    ]);
    await page.evaluate(() => (window.danmaku.speed = 50));
    await seek(page, 4);
    await showsAt(page, RED, [425, 0, 525, 27]);
    await page.$eval("#player", (player) => (player.style.width = "300px"));
    // A seek that came before the resize was noticed would be carried over, and not laid out again.
    await frames(page, 3);
    await seek(page, 4);
    await showsAt(page, RED, [100, 0, 200, 27]);
    await call(page, "resize");

    await call(page, "hide");
    await showsAt(page, RED, undefined);
    await call(page, "show");
    await showsAt(page, RED, [100, 0, 200, 27]);
    await call(page, "clear");
    await showsAt(page, RED, undefined);
    await emit(page, "#0f0", undefined, "top");
    await showsAt(page, GREEN, [100, 0, 200, 27]);
    await seek(page, 2.5);
    await showsAt(page, RED, [200, 0, 300, 27]);
    await call(page, "destroy");
    assert.deepEqual(await page.$eval("#player", (player) => [player.children.length, player.style.position]), [1, ""]);
  }));

test("it plays and pauses with the video at any rate, and a seek gives the picture that playing gave", () =>
  withPage(browser, {}, async (page) => {
    await open(page, { comments: CROWD });
    const time = await page.evaluate(async () => {
      window.video.playbackRate = 4;
      await window.video.play();
      while (window.video.currentTime < 9) await new Promise(requestAnimationFrame);
      window.whilePlaying = [40, 300, 560].some((x) => [10, 64, 150].some((y) => window.danmaku.commentAt(x, y)));
      window.video.pause();
      await new Promise((resolve) => (window.video.onpause = resolve));
      return window.video.currentTime;
    });
    await frames(page, 10);
    const played = await Picture.of(page);
    assert.ok((await page.evaluate(() => window.whilePlaying)) && (await shown(page)).length > 15);

    await seek(page, 18);
    assert.ok((await Picture.of(page)).differenceFrom(played) > 0.05);
    await seek(page, time);
    assert.equal((await Picture.of(page)).differenceFrom(played), 0);
    await open(page, { comments: CROWD });
    await seek(page, time);
    await eventually(async () => assert.equal((await Picture.of(page)).differenceFrom(played), 0));
  }));

for (const keepAll of [false, true]) {
  test(`no comment is drawn over another, with keepAll ${keepAll}`, () =>
    withPage(browser, {}, async (page) => {
      // Each box is half clear, so where two met the red would be stronger.
      const style = { backgroundColor: "rgb(255 0 0 / 50%)", color: "transparent", strokeStyle: "transparent" };
      await open(page, { keepAll, comments: CROWD.map((comment) => ({ ...comment, style })) });
      for (const time of [3.3, 11.7, 19.1]) {
        await seek(page, time);
        const reds = (await Picture.of(page)).data.filter((_, index) => index % 4 === 0);
        assert.ok(reds.filter((red) => red > 120).length > 30_000 && reds.every((red) => red < 180), `at ${time}`);
      }
    }));
}

test("with no video it is live, text is never HTML, and bad comments cost nothing", () =>
  withPage(browser, {}, async (page) => {
    await open(page, { live: true, speed: 5 });
    const text = "<img src=x onerror=alert(1)>";
    await page.evaluate((text) => {
      const render = () => {
        throw new Error("broken");
      };
      for (const bad of [
        null,
        7,
        {},
        { text: "", time: NaN, mode: "up" },
        { render },
        { mode: 1, name: 4, paid: null, style: null, positioning: {} },
        { render: () => Object.assign(new Image(9, 9), { src: "data:," }) },
        { text: "長".repeat(1e6), style: { fontSize: "1e9px" } },
      ]) {
        window.danmaku.emit(bad);
      }
      const reused = { text, mode: "top", style: { color: "#0f0", background: "url(missing.png)" } };
      window.danmaku.emit(reused);
      reused.style.color = "#f00";
    }, text);
    await eventually(async () => assert.equal(String(await shown(page)).slice(0, 99), text));
    const [left, top, right] = (await Picture.of(page)).boxOf(GREEN, 60);
    assert.ok(Math.abs(left + right - 600) < 8 && right - left > 200 && top < 12, `${[left, top, right]}`);
    assert.equal(await page.locator("img").count(), 0);
    await call(page, "clear");
    await showsAt(page, GREEN, undefined);
  }));

test("it covers a video that alone fills the screen, and outlives a lost context", () =>
  withPage(browser, {}, async (page) => {
    await open(page);
    await emit(page, "#f00", 0, "top");
    await showsAt(page, RED, [250, 0, 350, 27]);
    await page.evaluate(() => window.video.requestFullscreen());
    await showsAt(page, RED, [270, 0, 370, 27]);
    await page.evaluate(() => document.exitFullscreen());
    await showsAt(page, RED, [250, 0, 350, 27]);

    const switcher = await page.evaluateHandle(() =>
      document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
    );
    await switcher.evaluate((switcher) => switcher.loseContext());
    await showsAt(page, RED, undefined);
    await switcher.evaluate((switcher) => switcher.restoreContext());
    await showsAt(page, RED, [250, 0, 350, 27]);
  }));

test("it is sharp on a dense display, and works with no WebGL", async () => {
  const plain = await launch(["--disable-3d-apis"]);
  await withPage(plain, { deviceScaleFactor: 2 }, async (page) => {
    await open(page);
    await emit(page, "#f00", 1, "ltr");
    await seek(page, 2.5);
    await showsAt(page, RED, [150, 0, 350, 54]);
    assert.equal(await page.$eval("canvas", (canvas) => canvas.width), 1200);
  }).finally(() => plain.close());
});

test("it opens the formats that the binary does, and names what is wrong", () =>
  withPage(browser, {}, async (page) => {
    await open(page);
    const files = {
      "bilibili.xml": '<i><d p="1,1,25,255">弹幕</d></i>',
      "packed.xml": gzipSync('<i><d p="1,1,25,255">弹幕</d></i>'),
      "gbk.xml": Buffer.from('<?xml version="1.0" encoding="GBK"?><i><d p="1,1">\xb5\xaf\xc4\xbb</d></i>', "latin1"),
      "niconico.xml": '<packet><chat vpos="100">弹幕</chat></packet>',
      "dplayer.json": '{"code": 0, "data": [[1, 0, 255, "bo", "弹幕"]]}',
      "bilibili.pb": Buffer.concat([
        Buffer.from([0x0a, 15, 0x08, 1, 0x10, 0xe8, 0x07, 0x18, 1, 0x3a, 6]),
        Buffer.from("弹幕"),
      ]),
    };
    for (const [name, bytes] of Object.entries(files)) {
      const { comments } = await load(page, name, bytes);
      assert.deepEqual(
        comments.map(({ text, time }) => [text, time]),
        [["弹幕", 1]],
        name,
      );
    }
    const chats = `${WEB}/../crates/formats/tests/chat`;
    for (const name of readdirSync(chats)) {
      const { comments } = await load(page, name, readFileSync(join(chats, name)));
      const card = comments.find(({ paid }) => paid);
      await seek(page, card.time + 1);
      await eventually(async () => assert.ok((await shown(page)).includes(card.text), name));
    }

    const art = '<d p="1,7,40,65280">[336,219,"1-1",5,"██",0,0,336,219,0,0,false]</d>';
    const { warnings } = await load(page, "art.xml", `<i>${art}\n<d p="nan,1">a</d></i>`);
    assert.match(warnings[0], /^art\.xml:2: /);
    await assert.rejects(load(page, "a.json", '[{"start": 1, "words": "a"}]'), /a\.json/);
    await seek(page, 2);
    // The middle of Bilibili's player is the middle of ours.
    await eventually(async () => assertNear((await Picture.of(page)).boxOf(GREEN)?.slice(0, 2), [300, 150], 6));
  }));

test("it works from a script tag, and in Vite's development server", async () => {
  const development = await createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1" } });
  after(() => development.close());
  for (const url of [`${site.url}tag.html`, (await development.listen()).resolvedUrls.local[0]]) {
    await withPage(browser, {}, async (page) => {
      await open(page, {}, url);
      await load(page, "a.xml", '<i><d p="0,5">hello</d></i>');
      await eventually(async () => assert.deepEqual(await shown(page), ["hello"]));
    });
  }
});
