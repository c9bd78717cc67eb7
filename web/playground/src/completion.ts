// Works out what a project holds after a later drop. Nothing is changed here.

import { counterpart, type Arrival } from "./belonging.js";
import { addLayers, choose, outlineOf, withFiles, type Report } from "./engine.js";
import { folderOf, haveSameName, nameOf, type OwnFile, type Project } from "./project.js";
import type { Contents } from "./workbench.js";

export interface Completion {
  contents: Contents;
  /** The names of the things that are new to the project. */
  added: string[];
  /** The names of the things that would be lost. */
  replaced: string[];
}

/** The scene of a map that could not be read without its other files. */
const UNFINISHED_MAP = /^version = 1\nmap = .*\n$/;

export function complete(project: Project, report: Report | undefined, arrival: Arrival): Completion {
  const { choice } = arrival;
  const isWhole = report?.missing.length === 0;
  const layerFolder = isWhole ? outlineOf(project.original).layerFolder : null;
  const layersPath =
    layerFolder === null ? undefined : folderOf(project.scenePath) + (layerFolder && `${layerFolder}/`);

  const added: string[] = [];
  const replaced: string[] = [];
  const files = new Map(project.files.map((file) => [file.path, file]));
  for (const file of arrival.files) {
    if (choice?.kind === "scene" && file.path === choice.scenePath) continue;
    const old = counterpart(project, file);
    if (old && haveSameBytes(old, file)) continue;
    (old?.bytes ? replaced : added).push(nameOf(file.path));
    const path = old?.path ?? (folderOf(file.path) === "" ? (layersPath ?? "") + file.path : file.path);
    files.set(path, { ...file, path });
  }
  const video = project.video?.blob ? project.video : (arrival.video ?? project.video);
  if (video && video !== project.video) added.push(video.name);

  const contents = { files: [...files.values()], video, text: project.text, original: project.original };
  if (choice?.kind === "scene" && ![project.original, project.text].includes(choice.text)) {
    if (project.text === project.original) added.push(nameOf(choice.source));
    else replaced.push("your edits to the scene");
    contents.text = choice.text;
    if (arrival.files.length > 1) contents.original = choice.text;
  } else if (UNFINISHED_MAP.test(project.text)) {
    const map = choose(contents.files);
    if (map.kind === "map") contents.text = contents.original = map.text;
  } else if (choice?.kind === "comments" && isWhole) {
    const paths = outlineOf(choice.text).commentFiles.filter((path) => added.some((name) => haveSameName(name, path)));
    withFiles(contents.files, (set) => rewrite(contents, (text) => set.add_comments(text, paths)));
  } else if (layerFolder !== null && added.length + replaced.length > 0) {
    const [before, after] = [project, contents].map(({ files }) => sceneOfLayers(files, project, layerFolder));
    if (before && after && before !== after) rewrite(contents, (text) => addLayers(text, before, after));
  }
  return { contents, added, replaced };
}

/** The original is rewritten too, so that Reset keeps what was added. */
function rewrite(contents: Contents, change: (text: string) => string | undefined): void {
  const text = change(contents.text);
  if (text === undefined) throw new Error("Nothing can be added to the scene's text as it is. Mend or reset it first.");
  contents.original = contents.original === contents.text ? text : (change(contents.original) ?? contents.original);
  contents.text = text;
}

function sceneOfLayers(files: OwnFile[], { scenePath }: Project, folder: string): string | undefined {
  const start = folderOf(scenePath);
  const fromScene = files.flatMap(({ path, bytes }) =>
    path.startsWith(start) ? { path: path.slice(start.length), bytes } : [],
  );
  const hasFolder = fromScene.some(({ path }) => folderOf(path) === (folder && `${folder}/`));
  return hasFolder ? withFiles(fromScene, (set) => set.scene_of_layers(folder)) : undefined;
}

function haveSameBytes({ bytes }: OwnFile, { bytes: others }: OwnFile): boolean {
  return bytes?.length === others?.length && Boolean(bytes?.every((byte, index) => byte === others?.[index]));
}
