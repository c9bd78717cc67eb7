// A project is one thing that the visitor has opened: a scene's text, and the files that it can name.

import { DEMOS } from "./site.js";

export interface OwnFile {
  /** It starts with the name of the folder that was dropped, if one was. */
  path: string;
  /** Names the bytes in storage. Other bytes get another key, so stored bytes are never written over. */
  key: string;
  size: number;
  /** Absent until the project is opened, and if the browser has not kept the bytes. */
  bytes?: Uint8Array | undefined;
}

export interface Video {
  name: string;
  key: string;
  size: number;
  /** Absent as a file's `bytes` are. */
  blob?: Blob | undefined;
}

export interface Project {
  id: string;
  name: string;
  /** The text that Reset goes back to. */
  original: string;
  text: string;
  /** The paths in the text start from this file's folder. */
  scenePath: string;
  files: OwnFile[];
  video?: Video | undefined;
  /** Whether the demos' art stands in for a file that the project lacks. With `announced`, a message says so. */
  demoArt: "never" | "announced" | "expected";
  /** Names the stored version that this one comes from. Absent if the project has not been stored. */
  revision?: string | undefined;
  /** When the project was last stored, in milliseconds since 1970. */
  changed?: number;
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
export function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join("");
}

export function newProject(name: string, text: string, rest: Partial<Project> = {}): Project {
  return { id: newKey(), name, original: text, text, scenePath: "scene.toml", files: [], demoArt: "never", ...rest };
}

export function newFile(path: string, bytes: Uint8Array): OwnFile {
  return { path, key: newKey(), size: bytes.length, bytes };
}

export function demoId(name: string): string {
  return `demo:${name}`;
}

export function newDemo(name: string): Project {
  return newProject(name, DEMOS.get(name) ?? "", { id: demoId(name), scenePath: `${name}.toml`, demoArt: "expected" });
}

export function isDemo({ id }: Project): boolean {
  return id.startsWith(demoId(""));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function stemOf(path: string): string {
  return nameOf(path).replace(/(.)\.[^.]*$/, "$1");
}

/** With its last slash, or empty. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** Files that are dropped one by one lose their folders, and Windows ignores letter case. */
export function haveSameName(path: string, other: string): boolean {
  return nameOf(path).toLowerCase() === nameOf(other).toLowerCase();
}
