// What other people's browsers and displays ask of the renderer and of input.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { after, test } from "node:test";
import { eventually, frames, launch, Picture, WEBGPU, withPage } from "./browser.js";
import {
  BLUE,
  browser,
  button,
  drop,
  GREEN,
  isIn,
  placeOf,
  png,
  RED,
  says,
  shows,
  STILL,
  type,
  visit,
  write,
} from "./playground.js";

const webgpu = await launch(WEBGPU);
after(() => webgpu.close());

const WITH_MATERIAL = `version = 1
[[material]]
name = "paint"
shader = "paint.wgsl"
[[sprite]]
color = "#fff"
size = [40, 40]
material = "paint"
[[sprite]]
color = "#00f"
size = [20, 20]
position = [80, 0]
`;

/** Opens a folder of that scene, with a material that has this body. */
async function openMaterial(page, name, body) {
  write(`${name}/paint.wgsl`, `fn material(fragment: Fragment) -> vec4f { ${body} }`);
  write(`${name}/dot.png`, png(RED, 64, 64));
  await drop(page, dirname(write(`${name}/${name}.toml`, WITH_MATERIAL)));
  await isIn(page, name);
}

/** The names that an entry point uses, itself or through the functions that it calls. */
function namesUsedBy(wgsl, entryPoint) {
  const declarations = wgsl.replaceAll(/\/\/.*/g, "").split(/^(?=fn |const |override |struct |@|var)/m);
  const used = new Set([entryPoint]);
  for (const name of used) {
    const body = declarations.find((text) => new RegExp(`^(.*; )?(fn|override) ${name}\\b`).test(text));
    for (const [word] of body?.matchAll(/[a-z_]\w*/gi) ?? []) used.add(word);
  }
  return used;
}

test("no pipeline stage is given an override that it does not use, with which Safari 26 draws nothing", () =>
  withPage(webgpu, STILL, async (page) => {
    await page.addInitScript(() => {
      const { createShaderModule, createRenderPipeline } = GPUDevice.prototype;
      window.stages = [];
      GPUDevice.prototype.createShaderModule = function (descriptor) {
        return Object.assign(createShaderModule.call(this, descriptor), { code: descriptor.code });
      };
      GPUDevice.prototype.createRenderPipeline = function (descriptor) {
        for (const { module, entryPoint, constants } of [descriptor.vertex, descriptor.fragment]) {
          window.stages.push({ code: module.code, entryPoint, overrides: Object.keys(constants ?? {}) });
        }
        return createRenderPipeline.call(this, descriptor);
      };
    });
    await visit(page);
    await openMaterial(page, "green", "return vec4f(0.0, 1.0, 0.0, 1.0);");
    await shows(page, GREEN);
    const image = (filter, size) => `[[sprite]]\nimage = "dot.png"\nfilter = "${filter}"\nsize = [${size}, ${size}]\n`;
    const blurred = '[camera]\nfocus = { blur = 4, depth = 3 }\nfog = { color = "#fff", density = 0.001 }\n';
    const images = image("nearest", 100) + image("sharp", 90) + image("linear", 80) + image("linear", 7);
    await type(page, `version = 1\n${blurred}${images}`);
    await shows(page, RED);

    const stages = await page.evaluate(() => window.stages);
    const entryPoints = new Set(stages.map(({ entryPoint }) => entryPoint));
    assert.ok(entryPoints.size >= 8, [...entryPoints].join());
    assert.ok(stages.some(({ overrides }) => overrides.length > 0));
    for (const { code, entryPoint, overrides } of stages) {
      const used = namesUsedBy(code, entryPoint);
      const unused = overrides.filter((name) => !used.has(name));
      assert.deepEqual(unused, [], entryPoint);
    }
  }));

test("a material with a derivative after an early return draws on WebGPU", () =>
  withPage(webgpu, STILL, async (page) => {
    await visit(page);
    const early = "if fragment.uv.x < 0.5 { return vec4f(1.0, 0.0, 0.0, 1.0); }";
    await openMaterial(page, "early", `${early} return vec4f(0.0, 1.0, dpdy(fragment.uv.x), 1.0);`);
    await shows(page, GREEN, RED, BLUE);
  }));

test("a material that the browser refuses is drawn plain, and the device is not opened for ever", () =>
  withPage(webgpu, STILL, async (page, errors) => {
    await page.addInitScript(() => {
      const { createShaderModule } = GPUDevice.prototype;
      GPUDevice.prototype.createShaderModule = function ({ code, ...rest }) {
        return createShaderModule.call(this, { ...rest, code: code.replace("0.125", "refused") });
      };
      const { requestDevice } = GPUAdapter.prototype;
      window.deviceCount = 0;
      GPUAdapter.prototype.requestDevice = function (...given) {
        window.deviceCount++;
        return requestDevice.apply(this, given);
      };
    });
    await visit(page);
    await openMaterial(page, "refused", "return vec4f(0.125);");
    await shows(page, [255, 255, 255], BLUE);
    await frames(page, 30);
    assert.equal(await page.evaluate(() => window.deviceCount), 2);
    assert.equal(errors.splice(0).filter((error) => error.includes("refused a material")).length, 1);
  }));

test("a turn of the wheel zooms as far on a dense display", async () => {
  const widths = [];
  for (const density of [1, 2]) {
    const own = await launch([`--force-device-scale-factor=${density}`]);
    await withPage(own, { ...STILL, deviceScaleFactor: density }, async (page) => {
      await visit(page, 'version = 1\n[[sprite]]\ncolor = "#f00"\nsize = [40, 40]');
      await button(page, "Pause").click();
      await page.$eval("#multiplane", (canvas) => {
        const { x, y, width, height } = canvas.getBoundingClientRect();
        const at = { clientX: x + width / 2, clientY: y + height / 2 };
        canvas.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY: -180 }));
      });
      const width = async () => placeOf(page, RED).then(([left, , right]) => (right - left) / density);
      const settled = await eventually(async () => {
        const before = await width();
        await frames(page, 20);
        assert.ok(before > 45 && (await width()) === before);
        return before;
      });
      widths.push(settled);
    }).finally(() => own.close());
  }
  assert.ok(Math.abs(widths[0] - widths[1]) <= 2, widths.join());
});

test("the fonts are fetched only for a scene with text, and again after a failure", () =>
  withPage(browser, STILL, async (page, errors) => {
    let requests = 0;
    await page.route("**/fonts*.wasm", (route) => (++requests === 1 ? route.abort() : route.continue()));
    await visit(page);
    await shows(page, RED);
    assert.equal(requests, 0);

    // A full block is solid in Unifont. The box of a missing character is hollow.
    const comment = `<i><d p="0,5,25,65280">${"\u2588".repeat(4)}</d></i>`;
    const greenPixels = async () => {
      const { data } = new Picture(await page.locator("#stage").screenshot({ style: "#messages { display: none }" }));
      return data.filter((level, index) => index % 4 === 1 && level > 200 && data[index - 1] < 60).length;
    };
    await drop(page, write("blocks.xml", comment));
    await says(page, "The fonts could not be downloaded");
    errors.splice(0);
    const hollow = await greenPixels();
    await button(page, "Try again").click();
    await eventually(async () => assert.ok((await greenPixels()) > Math.max(2 * hollow, 200)));
    assert.equal(requests, 2);
  }));
