// Bundles the pages and the npm package. `build` makes the wasm first, and then runs this.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build, context, type BuildOptions, type Plugin } from "esbuild";

/** Inlined wasm needs no setting in the user's bundler. It is compressed first, since base64 gzips poorly. */
const inlineWasm: Plugin = {
  name: "inline-wasm",
  setup(bundler) {
    bundler.onLoad({ filter: /\.wasm$/ }, ({ path }) => {
      const wasm = readFileSync(path);
      // On the large module, xz saves far more than its decoder weighs.
      const contents = basename(path).startsWith("readers")
        ? execFileSync("xz", ["--check=crc32", "--lzma2=preset=9e,dict=1MiB"], { input: wasm })
        : gzipSync(wasm, { level: 9 });
      return { contents, loader: "base64" };
    });
  },
};

const common: BuildOptions = { bundle: true, minify: true, target: "es2022", format: "esm", logLevel: "warning" };
const library: BuildOptions = { ...common, plugins: [inlineWasm], external: ["./readers.js"], outdir: "danmaku/dist" };

for (const folder of ["danmaku/dist", "site"]) rmSync(folder, { recursive: true, force: true });

await build({ ...library, entryPoints: ["danmaku/src/danmaku.ts", "danmaku/src/readers.ts"] });
await build({ ...library, entryPoints: { "danmaku.global": "danmaku/src/global.ts" }, format: "iife" });
execSync("npx tsc --project danmaku", { stdio: "inherit" });
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(`../${licence}`, `danmaku/dist/${licence}`);

/** The playground holds the demos' scenes, and fetches their other files from `site/demos` when a scene names them. */
function readDemos(): { scenes: Record<string, string>; files: string[] } {
  const list = /SCENES: .* = &(\[.*\]);/.exec(readFileSync("../assets/src/lib.rs", "utf8"))?.[1];
  if (!list) throw new Error("assets/src/lib.rs has no line that lists SCENES");
  const scene = (name: string) => [name, readFileSync(`../assets/${name}.toml`, "utf8")] as const;
  const art = readdirSync("../assets/art").map((name) => `art/${name}`);
  const texts = readdirSync("../assets").filter((name) => name.endsWith(".txt"));
  return { scenes: Object.fromEntries((JSON.parse(list) as string[]).map(scene)), files: [...art, ...texts] };
}

const demos = readDemos();
const pages: BuildOptions = {
  ...common,
  entryPoints: [
    { in: "playground/index.html", out: "index" },
    { in: "playground/style.css", out: "style" },
    { in: "playground/src/main.ts", out: "main" },
    { in: "platformer/index.html", out: "platformer/index" },
    { in: "platformer/main.ts", out: "platformer/main" },
    { in: "survivors/index.html", out: "survivors/index" },
    { in: "survivors/main.ts", out: "survivors/main" },
  ],
  loader: { ".html": "copy", ".wasm": "file" },
  define: { BUNDLED_DEMOS: JSON.stringify(demos) },
  splitting: true,
  outdir: "site",
};
await build(pages);
for (const path of demos.files) cpSync(`../assets/${path}`, `site/demos/${path}`);
cpSync("../assets/platformer", "site/platformer/assets", { recursive: true });
for (const notice of ["FONTS.md", "LICENSE-OFL", "LICENSE-UFL"]) cpSync(`../crates/text/${notice}`, `site/${notice}`);

if (process.argv.includes("serve")) {
  const { port } = await (await context({})).serve({ servedir: "site", host: "127.0.0.1" });
  console.log(`The playground is at http://127.0.0.1:${String(port)}/`);
}
