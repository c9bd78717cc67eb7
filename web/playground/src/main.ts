import { Cinema } from "./cinema.js";
import { onFiles, type Dropped } from "./drop.js";
import { isCommentFile, pictureOf, startEngine, type Playground } from "./engine.js";
import { download, find, guarded, onClick, say, toggle } from "./page.js";
import { Plot } from "./plot.js";
import { linkTo, recall, takeLinkedScene } from "./storage.js";
import { OWN, Workbench } from "./workbench.js";

/** In bytes, for all the files of a scene. */
const LARGEST_DROP = 256 << 20;
const mayMove = !matchMedia("(prefers-reduced-motion: reduce)").matches;

async function main(): Promise<void> {
  const engine = await startEngine(mayMove);
  const cinema = new Cinema();
  const workbench = new Workbench(engine, () => cinema.close());
  addButtons(engine, workbench);
  onFiles((files) => open(files, workbench, cinema));

  const plot = new Plot(find("#plot", HTMLCanvasElement));
  requestAnimationFrame(function trace() {
    plot.add(engine.sample());
    requestAnimationFrame(trace);
  });

  const followLink = async () => {
    const text = await takeLinkedScene();
    if (text !== undefined) workbench.openLinked(text);
  };
  addEventListener("hashchange", guarded(followLink));
  await workbench.open(recall("scene") ?? "");
  for (const section of document.querySelectorAll("section")) section.inert = false;
  await followLink();
}

function addButtons(engine: Playground, workbench: Workbench): void {
  toggle("#pause", !mayMove, (isOn) => engine.set_paused(isOn));
  toggle("#gizmos", false, (isOn) => engine.set_gizmos(isOn));
  onClick("#restart", () => workbench.play(true));
  onClick("#reset", () => workbench.reset());
  onClick("#save-scene", () => download(`${workbench.scene}.toml`, new Blob([workbench.text])));
  onClick("#save-picture", async () => download(`${workbench.scene}.png`, await pictureOf(engine)));
  onClick("#copy-link", async () => {
    const link = await linkTo(workbench.text);
    const caveat = workbench.scene === OWN ? " It holds the scene's text, and not your files." : "";
    try {
      await navigator.clipboard.writeText(link);
      say(`The link is copied.${caveat}`);
    } catch {
      say(`The browser would not copy it, so here is the link.${caveat}\n${link}`);
    }
  });
}

async function open(files: Dropped[], workbench: Workbench, cinema: Cinema): Promise<void> {
  const video = files.find(({ file }) => file.type.startsWith("video/") || /\.(mkv|webm|mp4|mov)$/i.test(file.name));
  const others = files.filter((dropped) => dropped !== video);
  if (video) cinema.open(video.file, mayMove);
  if (video ?? (cinema.isOpen && others.length === 1)) {
    const candidates: File[] = [];
    for (const { file } of others) {
      if (isCommentFile(file.name, new Uint8Array(await file.slice(0, 1 << 16).arrayBuffer()))) candidates.push(file);
    }
    if (video ?? candidates.length > 0) return cinema.showComments(candidates);
  }
  if (others.reduce((sum, { file }) => sum + file.size, 0) > LARGEST_DROP) {
    throw new Error(`Those files are larger than ${LARGEST_DROP >> 20} MiB in all.`);
  }
  const read = async ({ path, file }: Dropped) => ({ path, bytes: new Uint8Array(await file.arrayBuffer()) });
  await workbench.openFiles(await Promise.all(others.map(read)));
}

guarded(main)();
