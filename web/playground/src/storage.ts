// Keeps the projects in the browser. None of it is sent to a server.
//
// A project's text is in local storage, which is written at once, so an edit survives a tab that closes right after it.
// Its files are in IndexedDB. No entry is ever written over: a change is stored under a new key, and then the version
// that it came from is removed. So when two tabs change one project, both versions remain, with no need for a lock.

import { delMany, getMany, setMany } from "idb-keyval";
import { newKey, type Project } from "./project.js";

const PROJECT = "multiplane:project:";
const FILE = "multiplane:file:";
const LAST_OPENED = "multiplane:opened";
/** In bytes. A larger video is not copied into storage, and has to be dropped again. */
const LARGEST_VIDEO = 256 << 20;

/** The projects that the browser would not keep, by id. They last until the tab is closed. */
const unkept = new Map<string, Project>();

/** A browser may block storage or have no room, and the playground then works without it. */
export function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function read(revision: string | undefined): Project | undefined {
  const project = attempt(() => JSON.parse(localStorage.getItem(PROJECT + String(revision)) ?? "") as Project | null);
  return typeof project?.text === "string" ? { ...project, revision } : undefined;
}

function stored(): Project[] {
  const keys = attempt(() => Object.keys(localStorage))?.filter((key) => key.startsWith(PROJECT)) ?? [];
  return keys.flatMap((key) => read(key.slice(PROJECT.length)) ?? []);
}

/** The newest come first. `load` gives a project its files. */
export function listProjects(): Project[] {
  const all = [...unkept.values(), ...stored().filter(({ id }) => !unkept.has(id))];
  return all.sort((a, b) => (b.changed ?? 0) - (a.changed ?? 0));
}

export function hasUnkeptProjects(): boolean {
  return unkept.size > 0;
}

export function freeName(wanted: string): string {
  const taken = new Set(listProjects().map(({ name }) => name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
  return name;
}

function keysOf(project: Project | undefined): string[] {
  return [...(project?.files ?? []), ...(project?.video ? [project.video] : [])].map(({ key }) => FILE + key);
}

export async function load(project: Project): Promise<Project> {
  const contents = await (async () => getMany<unknown>(keysOf(project)))().catch(() => []);
  const files = project.files.map((file, index) => ({ bytes: contents[index] as Uint8Array | undefined, ...file }));
  const video = project.video && { blob: contents[files.length] as Blob | undefined, ...project.video };
  return { ...project, files, video };
}

/** `copied` means that another tab had changed the project, so this tab's version has a new id and name. */
export type Outcome = "kept" | "copied" | "refused";

/** The text is stored before the call returns. The promise waits for the files. */
export async function keep(project: Project): Promise<Outcome> {
  const parent = read(project.revision);
  const rival = parent ? undefined : stored().find(({ id }) => id === project.id);
  if (rival) Object.assign(project, { id: newKey(), name: freeName(`${project.name} (copy)`) });

  const revision = newKey();
  project.changed = Date.now();
  const json = JSON.stringify(project, (key, value: unknown) =>
    ["bytes", "blob", "revision"].includes(key) ? undefined : value,
  );
  const hasRoom = attempt(() => (localStorage.setItem(PROJECT + revision, json), true));
  if (!hasRoom) {
    unkept.set(project.id, project);
    return "refused";
  }
  const storedKeys = unkept.has(project.id) ? [] : keysOf(parent);
  if (parent) localStorage.removeItem(PROJECT + String(parent.revision));
  project.revision = revision;
  unkept.delete(project.id);
  try {
    await keepFiles(project, storedKeys);
  } catch {
    unkept.set(project.id, project);
    return "refused";
  }
  await removeUnusedFiles(keysOf(parent).filter((key) => !keysOf(project).includes(key)));
  return rival ? "copied" : "kept";
}

async function keepFiles({ files, video }: Project, storedKeys: string[]): Promise<void> {
  const isNew = ({ key }: { key: string }) => !storedKeys.includes(FILE + key);
  const entries = files.filter((file) => file.bytes && isNew(file));
  if (entries.length > 0) await setMany(entries.map(({ key, bytes }) => [FILE + key, bytes]));
  // The visitor still has the video, so a browser that will not keep it loses no work.
  if (video?.blob && video.size <= LARGEST_VIDEO && isNew(video)) {
    await setMany([[FILE + video.key, video.blob]]).catch(() => undefined);
  }
}

/** Removes only the version that this tab knows, and not one that another tab has made since. */
export async function remove(project: Project): Promise<void> {
  const keys = keysOf(read(project.revision));
  attempt(() => localStorage.removeItem(PROJECT + String(project.revision)));
  project.revision = undefined;
  unkept.delete(project.id);
  await removeUnusedFiles(keys);
}

async function removeUnusedFiles(keys: string[]): Promise<void> {
  if (keys.length === 0) return;
  const used = new Set(stored().flatMap(keysOf));
  await delMany(keys.filter((key) => !used.has(key))).catch(() => undefined);
}

/** Each tab comes back to its own project, and a new tab to the last that any tab opened. */
export function lastOpened(): string | undefined {
  return attempt(() => sessionStorage.getItem(LAST_OPENED) ?? localStorage.getItem(LAST_OPENED)) ?? undefined;
}

export function setLastOpened(id: string): void {
  attempt(() => [sessionStorage, localStorage].forEach((storage) => storage.setItem(LAST_OPENED, id)));
}
