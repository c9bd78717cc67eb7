// The buttons that act on the open project.

import type { Cinema } from "./cinema.js";
import { pictureOf, type Playground } from "./engine.js";
import type { Handles } from "./handles.js";
import { linkTo } from "./link.js";
import { onClick, show } from "./messages.js";
import { ask, download, find, mayMove } from "./page.js";
import type { Workbench } from "./workbench.js";

const button = (id: string) => find(`#${id}`, HTMLButtonElement);

/** Returns a function that brings the buttons' looks up to date. */
export function addButtons(engine: Playground, workbench: Workbench, cinema: Cinema, handles: Handles): () => void {
  const { editor } = workbench;
  const { video } = cinema;
  let isPaused = !mayMove;
  let showsGizmos = false;
  engine.set_paused(isPaused);

  onClick("#pause", async () => {
    if (!cinema.isOpen) engine.set_paused((isPaused = !isPaused));
    else if (video.paused) await video.play();
    else video.pause();
  });
  onClick("#restart", () => (cinema.isOpen ? (video.currentTime = 0) : workbench.play(true)));
  onClick("#gizmos", () => engine.set_gizmos((showsGizmos = !showsGizmos)));
  onClick("#save-picture", async () => {
    download(`${workbench.project.name}.png`, await (cinema.isOpen ? cinema.picture() : pictureOf(engine)));
  });
  onClick("#return-camera", () => engine.return_camera());
  onClick("#close-video", () => workbench.update({ ...workbench.project, video: undefined }));
  onClick("#undo", () => editor.undo());
  onClick("#redo", () => editor.redo());
  onClick("#reset", async () => {
    if (await ask(`Discard your edits to "${workbench.project.name}"?`, "Reset")) await workbench.reset();
  });
  onClick("#arrange", () => (handles.isShown = !handles.isShown));
  onClick("#copy-link", () => copyLink(workbench));

  // The editor has these keys only while it has the focus, and a slider or a handle takes the focus away.
  addEventListener("keydown", (event) => {
    if (event.target instanceof Element && event.target.closest("#source, dialog")) return;
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) editor.redo();
    else editor.undo();
  });

  const set = (id: string, looks: Partial<HTMLButtonElement>) => {
    const element = button(id);
    const differs = ([key, value]: [string, unknown]) => element[key as keyof HTMLButtonElement] !== value;
    if (Object.entries(looks).some(differs)) Object.assign(element, looks);
  };
  return () => {
    set("pause", { ariaPressed: String(cinema.isOpen ? video.paused : isPaused) });
    set("gizmos", { ariaPressed: String(showsGizmos), hidden: cinema.isOpen });
    set("arrange", { ariaPressed: String(handles.isShown) });
    set("close-video", { hidden: !cinema.isOpen });
    set("return-camera", { hidden: cinema.isOpen || !engine.is_panned() });
    set("undo", { disabled: !editor.canUndo });
    set("redo", { disabled: !editor.canRedo });
    set("reset", { disabled: workbench.project.text === workbench.project.original });
  };
}

async function copyLink(workbench: Workbench): Promise<void> {
  const report = await workbench.report();
  const { text, demoArt } = workbench.project;
  const usesOwnFiles = (report?.own.length ?? 0) > 0;
  const link = await linkTo(text, usesOwnFiles || demoArt === "never" ? "own" : "demos");
  const caveat = usesOwnFiles ? " It holds the scene's text, and not your files. To send those too, use Save." : "";
  try {
    await navigator.clipboard.writeText(link);
    show("action", `The link is copied.${caveat}`, { isBrief: !usesOwnFiles });
  } catch {
    show("action", `The browser would not copy the link, so here it is.${caveat}\n${link}`);
  }
}
