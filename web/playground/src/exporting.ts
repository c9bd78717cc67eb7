// Hands a project on: as its files, as a loop or as a web page.

import { zipSync } from "fflate";
import type { Clip, ExportedFile } from "../../generated/playground.js";
import { canvasOf, pictureOf, type Playground } from "./engine.js";
import { onClick, show } from "./messages.js";
import { download, find } from "./page.js";
import { fetchFromSite } from "./site.js";
import type { Workbench } from "./workbench.js";

export function addExports(engine: Playground, workbench: Workbench): void {
  const dialog = find("#export", HTMLDialogElement);
  const choices = find("#export-choices", HTMLFieldSetElement);
  const seconds = find("#loop-seconds", HTMLInputElement);
  let stop = new AbortController();

  /** Closing the dialog stops the export. */
  const onExport = (selector: string, run: (signal: AbortSignal) => Promise<void>) =>
    onClick(selector, async () => {
      if (!seconds.reportValidity()) return;
      const { signal } = (stop = new AbortController());
      choices.disabled = true;
      try {
        await run(signal);
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        choices.disabled = false;
        dialog.close();
      }
    });
  const saveLoop = (isGif: boolean) => async (signal: AbortSignal) => {
    await requireValidScene(workbench);
    const clip = engine.clip(isGif, seconds.valueAsNumber || undefined);
    const wasPaused = engine.set_paused(true);
    try {
      const [file, extension] = await (isGif ? gifOf : videoOf)(clip, signal);
      download(workbench.project.name + extension, file);
      const length = (clip.frames / clip.fps).toFixed(1);
      show("action", `Saved ${workbench.project.name}${extension}, a loop of ${length} seconds.`, { isBrief: true });
    } finally {
      engine.set_paused(wasPaused);
      clip.free();
    }
  };

  onClick("#save-scene", () => saveProject(engine, workbench));
  onClick("#show-export", () => dialog.showModal());
  onClick("#close-export", () => dialog.close());
  dialog.addEventListener("close", () => stop.abort());
  onExport("#export-video", saveLoop(false));
  onExport("#export-gif", saveLoop(true));
  onExport("#export-page", () => savePage(engine, workbench));
  onExport("#export-project", () => saveProject(engine, workbench));
}

async function requireValidScene(workbench: Workbench): Promise<void> {
  if ((await workbench.report())?.error) throw new Error("Mend the mistake in the scene's text first.");
}

/** Draws a clip's frames, and shows the progress. The page gets a turn between frames. */
async function* framesOf(clip: Clip, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  const sign = find("#export-progress", HTMLElement);
  sign.hidden = false;
  try {
    for (let index = 0; index < clip.frames; index++) {
      find("#export progress", HTMLProgressElement).value = index / clip.frames;
      // A timer would be slowed to one a second in a tab that is hidden.
      const { port1, port2 } = new MessageChannel();
      port2.postMessage(0);
      await new Promise((resolve) => (port1.onmessage = resolve));
      signal.throwIfAborted();
      yield clip.draw(index);
    }
  } finally {
    sign.hidden = true;
  }
}

async function gifOf(clip: Clip, signal: AbortSignal): Promise<[Blob, string]> {
  const frames = framesOf(clip, signal);
  while (!(await frames.next()).done);
  return [new Blob([clip.finish_gif() as BlobPart], { type: "image/gif" }), ".gif"];
}

async function videoOf(clip: Clip, signal: AbortSignal): Promise<[Blob, string]> {
  async function* canvases() {
    for await (const pixels of framesOf(clip, signal)) yield canvasOf(pixels, clip.width);
  }
  return (await import("./video.js")).encodeVideo(canvases(), clip);
}

/** Images are compressed already, and deflating hundreds of megabytes would hold up the page. */
function archiveOf(files: ExportedFile[]): Blob {
  const entries = files.map((file) => [file.path(), file.into_bytes()] as const);
  return new Blob([zipSync(Object.fromEntries(entries), { level: 0 })]);
}

/** A scene that names no file is saved by itself, and any other in an archive with its files. */
async function saveProject(engine: Playground, workbench: Workbench): Promise<void> {
  const report = await workbench.report();
  const { name, text } = workbench.project;
  const files = engine.export(text);
  const fileName = files.length > 1 ? `${name}.zip` : `${name}.toml`;
  const advice = files.length > 1 ? `Unpack it, and play ${files[0]?.path() ?? ""} with multiplane.` : "";
  download(fileName, files.length > 1 ? archiveOf(files) : new Blob([text]));
  const caveat = "The scene has a mistake, so it will not play until that is mended.";
  show("action", `Saved ${fileName}. ${report?.error ? caveat : advice}`, { isBrief: true });
}

async function savePage(engine: Playground, workbench: Workbench): Promise<void> {
  await requireValidScene(workbench);
  const bytesOf = async (source: Promise<Blob | Response>) => new Uint8Array(await (await source).arrayBuffer());
  const still = await bytesOf(pictureOf(engine, { type: "image/jpeg", quality: 0.85 }));
  const player = await bytesOf(fetchFromSite("multiplane-scene.js"));
  const { name, text } = workbench.project;
  const title = find("#caption", HTMLElement).textContent || name;
  const follow = find("#page-follows", HTMLSelectElement).value;
  download(`${name}-page.zip`, archiveOf(engine.export_page(text, title, still, player, follow)));
  const caveat = engine.has_text() ? " The page has no fonts, so it leaves out comments and a map's text." : "";
  show("action", `Saved ${name}-page.zip. Unpack it, and open index.html.${caveat}`, { isBrief: !caveat });
}
