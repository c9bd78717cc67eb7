// Opens drops and links. Each completes a project that is there, or else becomes a project of its own.

import { completes, isSameAgain, type Arrival } from "./belonging.js";
import { cannotPlay, canPlay } from "./cinema.js";
import { complete } from "./completion.js";
import type { Drop } from "./drop.js";
import { choose, emptyScene, outlineOf, type Choice } from "./engine.js";
import type { Linked } from "./link.js";
import { clear, show, textOf } from "./messages.js";
import { ask, listOf } from "./page.js";
import { isDemo, nameOf, newKey, newProject, stemOf } from "./project.js";
import { freeName, listProjects, load } from "./storage.js";
import type { Workbench } from "./workbench.js";

const SEPARATELY = "Open as a new project";

/** A link that has been opened before leads to its project, with the edits made since. */
export async function openLink(workbench: Workbench, { text, demoArt }: Linked): Promise<void> {
  const projects = listProjects().filter((project) => !isDemo(project));
  const known = projects.find((project) => project.original === text && project.scenePath === "scene.toml");
  await workbench.open(known ? await load(known) : newProject(freeName("from a link"), text, { demoArt }));
  if (known && known.text !== text) {
    const openAfresh = () => workbench.open(newProject(freeName("from a link"), text, { demoArt }));
    show("action", "You have opened this link before, and these are your edits to it.", {
      offers: { [SEPARATELY]: openAfresh },
    });
  }
}

export async function openDrop(workbench: Workbench, drop: Drop): Promise<void> {
  clear("action");
  const { arrival, problems } = await examine(drop);
  const open = workbench.project;
  const belongsToOpen = isSameAgain(open, arrival) || completes(open, await workbench.report(), arrival);
  const earlier = belongsToOpen ? undefined : listProjects().find((project) => isSameAgain(project, arrival));
  if (earlier) await workbench.open(await load(earlier));
  if (belongsToOpen || earlier) await addToOpenProject(workbench, arrival);
  else if (arrival.choice ?? arrival.video) await openAsNew(workbench, arrival);
  else throw new Error(problems.join("\n"));

  const warnings = arrival.choice ? problems : [];
  if (warnings.length > 0) show("action", `Left out:\n${warnings.join("\n")}`, { isError: true });
}

async function examine({ files, video, archive }: Drop): Promise<{ arrival: Arrival; problems: string[] }> {
  const problems: string[] = [];
  const isPlayable = video !== undefined && (await canPlay(video));
  let choice: Choice | undefined;
  try {
    if (files.length > 0 || !video) choice = choose(files, isPlayable);
    problems.push(...(choice?.warnings ?? []));
  } catch (error) {
    problems.push(textOf(error));
  }
  // One image beside a video is its thumbnail, and a video beside a scene's art is its preview.
  if (isPlayable && choice?.kind === "image") choice = undefined;
  const wantsVideo = video && !(choice && outlineOf(choice.text).hasScenery);
  const hasVideo = wantsVideo && isPlayable;
  if (wantsVideo && !hasVideo) problems.unshift(cannotPlay(video.name));
  const kept = hasVideo ? { name: video.name, key: newKey(), size: video.size, blob: video } : undefined;
  return { arrival: { files, choice, video: kept, archive }, problems };
}

async function openAsNew(workbench: Workbench, { files, choice, video, archive }: Arrival): Promise<void> {
  const isFolder = choice?.kind === "layers" || choice?.kind === "image";
  const source = video?.name ?? choice?.source ?? "";
  const pack = source.replace(/\/layers$/i, "");
  const name = isFolder ? nameOf(pack) || "layers" : stemOf(source === "scene.toml" && archive ? archive : source);
  const others = files.filter(({ path }) => choice && path !== choice.scenePath);
  const scenePath = choice?.scenePath ?? "scene.toml";
  await workbench.open(newProject(freeName(name), choice?.text ?? emptyScene(), { files: others, video, scenePath }));
  show("action", choice ? choice.notes.join("\n") : "Drop a comment file to show it over the video.");
}

async function addToOpenProject(workbench: Workbench, arrival: Arrival): Promise<void> {
  const before = { ...workbench.project };
  const report = await workbench.report();
  const { contents, added, replaced } = complete(before, report, arrival);
  const standsAlone = Boolean(arrival.choice ?? arrival.video);
  if (replaced.length > 0) {
    const question = `Replace ${listOf(replaced)} in "${before.name}"?`;
    const answer = await ask(question, "Replace", ...(standsAlone ? [SEPARATELY] : []));
    if (answer === SEPARATELY) await openAsNew(workbench, arrival);
    if (answer === "Replace") await workbench.update(contents);
    return;
  }
  if (added.length > 0) await workbench.update(contents);
  const separate = async () => {
    if (added.length > 0) await workbench.update(before);
    await openAsNew(workbench, arrival);
  };
  const text = added.length > 0 ? `Added ${listOf(added)} to "${before.name}".` : `"${before.name}" has those files.`;
  const wasAwaited = Boolean(report?.error);
  show("action", text, wasAwaited || !standsAlone ? { isBrief: true } : { offers: { [SEPARATELY]: separate } });
}
