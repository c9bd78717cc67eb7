// Turns what version 0.1 of the playground stored into projects.
//
// That version had one slot for each demo, one for the last files and one for the last link. Local storage has the open
// slot's name under `scene`, and texts under `original:SLOT` and `edit:SLOT`. IndexedDB has the files under `files`.

import { del, get } from "idb-keyval";
import { demoId, newDemo, newFile, newProject, type Project } from "./project.js";
import { DEMOS } from "./site.js";
import { attempt, freeName, keep, listProjects, setLastOpened } from "./storage.js";

const PREFIX = "multiplane:";
const OWN = "my files";
const LINKED = "from a link";

const recall = (key: string) => attempt(() => localStorage.getItem(PREFIX + key)) ?? undefined;
const forget = (key: string) => attempt(() => localStorage.removeItem(PREFIX + key));

/** An old entry is removed only when its project has been stored. */
export async function migrate(): Promise<void> {
  const openSlot = recall("scene");
  if (openSlot !== undefined) setLastOpened(demoId(openSlot));
  for (const slot of [...DEMOS.keys(), LINKED, OWN]) {
    const project = await projectOf(slot);
    if (!project) continue;
    project.text = recall(`edit:${slot}`) ?? project.original;
    // An earlier visit may have stored the text and had no room for the files, or have been closed in between.
    const twin = listProjects().find(({ name, text }) => name === project.name && text === project.text);
    Object.assign(project, twin ? { id: twin.id, revision: twin.revision } : { name: freeName(project.name) });
    const outcome = await keep(project);
    if (slot === openSlot) setLastOpened(project.id);
    if (outcome === "refused") continue;
    forget(`edit:${slot}`);
    forget(`original:${slot}`);
    if (slot === OWN && project.files.length > 0) await del(`${PREFIX}files`);
  }
  forget("scene");
}

async function projectOf(slot: string): Promise<Project | undefined> {
  const original = recall(`original:${slot}`) ?? recall(`edit:${slot}`);
  if (original === undefined) return undefined;
  if (slot === LINKED) return newProject(slot, original, { demoArt: "announced" });
  if (slot !== OWN) return newDemo(slot);

  // If the files cannot be read now, they are left for another visit.
  const stored = await (async () => (await get<Stored[]>(`${PREFIX}files`)) ?? [])().catch(() => undefined);
  if (!stored) return undefined;
  const files = stored.map(({ path, bytes }) => newFile(path, bytes));
  const scene = sceneAmong(stored, original);
  const others = files.filter(({ path }) => path !== scene);
  return newProject(slot, original, { files: others, demoArt: "announced", ...(scene && { scenePath: scene }) });
}

interface Stored {
  path: string;
  bytes: Uint8Array;
}

/** The path of the file that the text came from, unless the text was written for a map, art or comments. */
function sceneAmong(files: Stored[], text: string): string | undefined {
  const holdsText = ({ bytes }: Stored) =>
    bytes.length <= 4 * text.length && new TextDecoder().decode(bytes).replaceAll("\r\n", "\n") === text;
  return (files.find(holdsText) ?? files.find(({ path }) => /\.toml$/i.test(path)))?.path;
}
