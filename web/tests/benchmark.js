// Main-thread time a frame, beside both engines of the npm package `danmaku`, with the same 2,000 comments on screen.
// Run `npm run benchmark` after `./build`. With `-- --no-gpu`, Chromium composes the page in software.

import { readFileSync } from "node:fs";
import { GPU, launch, makeVideo, scratchFolder, WEB } from "./browser.js";

const [PASSES, SECONDS, START] = [3, 8, 20];
/** Each shows for 1920 / 144 seconds, so 150 a second keep 2,000 on screen. No two are alike. */
const comments = Array.from({ length: 150 * 60 }, (_, index) => ({
  time: index / 150,
  text: String.fromCodePoint(0x4e00 + (index % 2000), 0x5600 + (index % 1999), 0x6000 + (index % 7)),
}));
const ENGINES = {
  ours: [
    `${WEB}/danmaku/dist/danmaku.global.js`,
    { font: "10px sans-serif", color: "#fff", textShadow: "0 0 1px #000" },
  ],
  dom: [
    `${WEB}/node_modules/danmaku/dist/danmaku.min.js`,
    { font: "10px sans-serif", color: "#fff", textShadow: "0 0 1px #000" },
  ],
  canvas: [
    `${WEB}/node_modules/danmaku/dist/danmaku.min.js`,
    { font: "10px sans-serif", fillStyle: "#fff", strokeStyle: "#000" },
  ],
};
const video = readFileSync(makeVideo(scratchFolder())).toString("base64");

async function measure(browser, engine) {
  const [script, style] = ENGINES[engine];
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.setContent(
    `<body style="margin: 0; background: #004"><div style="height: 1080px"></div><video muted hidden></video>`,
  );
  await page.addScriptTag({ path: script });
  await page.evaluate(
    async ([comments, style, engine, video, start]) => {
      const media = Object.assign(document.querySelector("video"), { src: `data:video/webm;base64,${video}` });
      const container = document.querySelector("div");
      window.danmaku = new window.Danmaku({
        container,
        media,
        engine,
        margin: { bottom: 0 },
        comments: comments.map((comment) => ({ ...comment, style })),
      });
      await media.play();
      // `danmaku` shows only what comes due after a seek, so each plays until the screen is full.
      media.currentTime = start - 14;
      while (media.currentTime < start) await new Promise(requestAnimationFrame);
    },
    [comments, style, engine, video, START],
  );

  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const before = await busy();
  const count = await page.evaluate(async (seconds) => {
    let count = 0;
    for (const end = performance.now() + seconds * 1000; performance.now() < end; count++)
      await new Promise(requestAnimationFrame);
    return count;
  }, SECONDS);
  const milliseconds = (((await busy()) - before) * 1000) / count;

  const onScreen = await page.evaluate(() => {
    if (!window.danmaku.commentAt) return window.danmaku._.runningList.length;
    const found = new Set();
    for (let y = 6; y < 1080; y += 13) for (let x = 0; x < 1920; x += 16) found.add(window.danmaku.commentAt(x, y));
    return found.size - 1;
  });
  await page.close();
  return { milliseconds, fps: count / SECONDS, onScreen };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const browser = await launch(process.argv.includes("--no-gpu") ? [] : GPU);
const passes = [];
for (let pass = 0; pass < PASSES; pass++) {
  passes.push({});
  for (const engine of Object.keys(ENGINES)) passes[pass][engine] = await measure(browser, engine);
}
console.log(`Chromium ${browser.version()}; medians of ${PASSES} passes`);
await browser.close();
const row = (engine) => {
  const of = (figure) => Number(median(passes.map(figure)).toFixed(2));
  return {
    "ms a frame": of((pass) => pass[engine].milliseconds),
    "times ours": of((pass) => pass[engine].milliseconds / pass.ours.milliseconds),
    "frames a second": of((pass) => pass[engine].fps),
    "on screen": of((pass) => pass[engine].onScreen),
  };
};
console.table(Object.fromEntries(Object.keys(ENGINES).map((engine) => [engine, row(engine)])));
