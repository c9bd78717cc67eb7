// Decides whether a drop belongs to a project that is already there.

import type { Drop } from "./drop.js";
import { outlineOf, type Choice, type Report } from "./engine.js";
import { folderOf, haveSameName, isDemo, nameOf, type OwnFile, type Project, type Video } from "./project.js";

/** A drop, and what it would be if it were opened by itself. */
export interface Arrival {
  files: OwnFile[];
  video: Video | undefined;
  /** Absent if no file can be opened. Those files can still be what a project lacks. */
  choice: Choice | undefined;
  archive: Drop["archive"];
}

const isNamedIn = (text: string, { path }: { path: string }) => text.toLowerCase().includes(nameOf(path).toLowerCase());
const isLoose = ({ files }: Arrival) => files.every(({ path }) => folderOf(path) === "");

/** The project's file that a dropped one would take the place of. */
export function counterpart({ files }: Project, { path }: OwnFile): OwnFile | undefined {
  const namesakes = folderOf(path) === "" ? files.filter((file) => haveSameName(file.path, path)) : [];
  return files.find((file) => file.path === path) ?? namesakes[0];
}

/** Whether the drop is what the project was made from, perhaps with more files. Only sizes are compared. */
export function isSameAgain(project: Project, arrival: Arrival): boolean {
  const { video, choice } = arrival;
  if (video) return video.name === project.video?.name && video.size === project.video.size;
  if (choice?.kind === "scene" && !haveSameName(choice.scenePath, project.scenePath)) return false;
  const isSameScene = choice?.kind === "scene" && [project.original, project.text].includes(choice.text);
  const hasPath = (file: OwnFile) => project.files.some(({ path, size }) => path === file.path && size === file.size);
  return isSameScene || shownFiles(arrival).some(hasPath);
}

/** Whether the drop adds to the open project, whose scene gave this report. */
export function completes(project: Project, report: Report | undefined, arrival: Arrival): boolean {
  if (suppliesMissingFile(project, report, arrival)) return true;
  if (isDemo(project)) return false;
  const { layerFolder, commentFiles, hasScenery } = outlineOf(project.original);
  const { files, video, choice } = arrival;
  if (video) return !choice && !project.video && !hasScenery && commentFiles.length > 0;
  switch (choice?.kind) {
    case "comments":
      return !hasScenery && (project.video !== undefined || commentFiles.length > 0);
    case "scene":
      // A scene that comes alone and names the project's files is one that was saved from it.
      return files.length === 1 && project.files.some((file) => isNamedIn(choice.text, file));
    default: {
      const isNewLayer = choice?.kind === "image" && layerFolder !== null && isLoose(arrival);
      // A stray that came along with the project's files, and is now opened by itself, is not a new version of anything.
      const isNewVersion = (file: OwnFile) => counterpart(project, file) !== undefined && isUsed(report, file);
      if (!choice) return files.length > 0 && files.every(isNewVersion);
      return isNewLayer || shownFiles(arrival).some(isNewVersion);
    }
  }
}

function isUsed(report: Report | undefined, file: OwnFile): boolean {
  return report?.own.some((path) => haveSameName(path, file.path)) ?? false;
}

/** The files that the drop's scene names, which leaves out the strays. */
function shownFiles({ files, choice }: Arrival): OwnFile[] {
  return files.filter((file) => choice && isNamedIn(choice.text, file));
}

function suppliesMissingFile(project: Project, report: Report | undefined, arrival: Arrival): boolean {
  if (!report) return false;
  const { files, choice } = arrival;
  const lacking = [...report.missing, ...(project.demoArt === "announced" && isLoose(arrival) ? report.borrowed : [])];
  const isLacking = (path: string) => lacking.some((other) => haveSameName(path, other));
  // Another scene or map brings its own images, whatever they are called.
  if (choice?.kind === "scene" || choice?.kind === "map") {
    const hasSource = project.files.some(({ path }) => haveSameName(path, choice.source));
    if (!isLacking(choice.source) && !hasSource && !isNamedIn(project.text, { path: choice.source })) return false;
  }
  // A load stops at the first missing file, so loose images may be those that it would ask for next.
  const areImages = (choice?.kind === "image" || choice?.kind === "layers") && isLoose(arrival);
  return files.some(({ path }) => isLacking(path)) || (areImages && report.error !== null && report.missing.length > 0);
}
