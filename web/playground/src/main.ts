import { addMenu } from "./adding.js";
import { addButtons } from "./buttons.js";
import { Cinema } from "./cinema.js";
import { onFiles } from "./drop.js";
import { startEngine, type Playground } from "./engine.js";
import { addExports } from "./exporting.js";
import { Handles } from "./handles.js";
import { Library } from "./library.js";
import { takeLink } from "./link.js";
import { guarded, show, textOf, whileLoading } from "./messages.js";
import { migrate } from "./migration.js";
import { openDrop, openLink } from "./opening.js";
import { find, mayMove } from "./page.js";
import { Plot } from "./plot.js";
import { hasUnkeptProjects, lastOpened } from "./storage.js";
import { Workbench } from "./workbench.js";

async function main(): Promise<void> {
  let engine: Playground;
  try {
    engine = await whileLoading("Loading the engine…", startEngine(mayMove));
  } catch (error) {
    const offers = { "Try again": () => location.reload() };
    show("mistake", `The playground's engine could not be loaded: ${textOf(error)}`, { isError: true, offers });
    return;
  }
  await migrate();

  const cinema = new Cinema();
  const workbench = new Workbench(engine, cinema);
  const library = new Library(workbench);
  const handles = new Handles(engine, workbench);
  const showButtons = addButtons(engine, workbench, cinema, handles);
  addMenu(workbench, handles);
  addExports(engine, workbench);
  const plot = new Plot(find("#plot", HTMLCanvasElement));
  requestAnimationFrame(function update() {
    plot.add(engine.sample());
    showButtons();
    handles.update();
    requestAnimationFrame(update);
  });

  // A drop waits for the one before it, which may make the project that it completes.
  let lastDrop = Promise.resolve();
  onFiles((reading) => {
    const read = whileLoading("Reading the files…", Promise.all([reading, lastDrop]));
    const opening = read.then(([drop]) => openDrop(workbench, drop));
    lastDrop = opening.catch(() => undefined);
    return opening;
  });
  const followLink = async () => {
    const link = await takeLink();
    if (link) await openLink(workbench, link);
  };
  addEventListener("hashchange", guarded(followLink));
  addEventListener("beforeunload", (event) => hasUnkeptProjects() && event.preventDefault());

  const failure = await followLink().then(() => undefined, textOf);
  if (!workbench.project.name) await library.open(lastOpened());
  if (failure) show("action", failure, { isError: true });
  for (const part of document.querySelectorAll<HTMLElement>("[inert]:not(.item-head)")) part.inert = false;
}

guarded(main)();
