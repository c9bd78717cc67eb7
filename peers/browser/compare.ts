// Runs the workloads on Multiplane, PixiJS and Phaser in Chromium, and prints a table. Start it with `./run`.
// PASSES repeats each run, and ONLY names one workload.
// The last frame of each run is saved in generated/, so that the pictures can be compared.

import { writeFileSync } from "node:fs";
import { context } from "esbuild";
import { chromium } from "playwright-core";
import type { EngineName } from "./page.ts";

const PASSES = Number(process.env.PASSES ?? 1);
const CASES: [workload: string, count: number, frames: number, engines: EngineName[]][] = [
  ["backdrop", 8, 12, ["ours", "pixi", "phaser"]],
  ["swarm", 100_000, 4, ["ours", "pixi", "phaser", "phaser-gpu"]],
  ["weather", 100_000, 4, ["ours", "phaser-gpu"]],
];

writeFileSync("generated/index.html", `<script type="module" src="page.js"></script>`);
const bundler = await context({ entryPoints: ["page.ts"], bundle: true, format: "esm", outdir: "generated" });
const { port } = await bundler.serve({ servedir: "generated", host: "127.0.0.1", port: 0 });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--enable-unsafe-swiftshader", "--ignore-gpu-blocklist"],
});

async function run(engine: EngineName, workload: string, count: number, frames: number) {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${String(port)}/`);
  const { picture, ...times } = await page.evaluate((parameters) => window.measure(...parameters), [
    engine,
    workload,
    count,
    frames,
  ] satisfies Parameters<Window["measure"]>);
  writeFileSync(`generated/${workload}-${engine}.png`, picture.replace(/.*,/, ""), "base64");
  await page.close();
  return times;
}

const median = (numbers: number[]): number => numbers.sort((a, b) => a - b)[numbers.length >> 1] ?? NaN;

console.log("| Workload | Engine | Whole frame | Script alone |\n|---|---|---|---|");
for (const [workload, count, frames, engines] of CASES.filter(([name]) => name === (process.env.ONLY ?? name))) {
  const passes: Record<"whole" | "script", number>[][] = [];
  while (passes.length < PASSES) {
    const pass = [];
    for (const engine of engines) pass.push(await run(engine, workload, count, frames));
    passes.push(pass);
  }
  engines.forEach((engine, index) => {
    const cells = (["whole", "script"] as const).map((key) => {
      const time = (pass: (typeof passes)[number], at: number) => pass[at]?.[key] ?? NaN;
      const ratio = median(passes.map((pass) => time(pass, index) / time(pass, 0)));
      return `${median(passes.map((pass) => time(pass, index))).toPrecision(3)} ms (${ratio.toFixed(2)}x)`;
    });
    console.log(`| ${workload} ${count.toLocaleString("en")} | ${engine} | ${cells.join(" | ")} |`);
  });
}
await browser.close();
await bundler.dispose();
