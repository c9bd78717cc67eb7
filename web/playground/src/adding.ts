// The Add menu.

import type { Handles } from "./handles.js";
import { guarded } from "./messages.js";
import { find } from "./page.js";
import { folderOf, newFile } from "./project.js";
import type { Workbench } from "./workbench.js";

/** Adding one of these shows the handles, so that the new thing can be dragged at once. */
const MOVABLE = ["prop", "light", "zone"];

export function addMenu(workbench: Workbench, handles: Handles): void {
  const menu = find("#add", HTMLSelectElement);
  const chooser = find("#prop", HTMLInputElement);
  menu.onchange = guarded(async () => {
    const [kind = "", weather] = menu.value.split(" ");
    menu.value = "";
    handles.isShown ||= MOVABLE.includes(kind);
    if (kind === "prop") {
      chooser.click();
      return;
    }
    await workbench.edit({ add: weather ? { weather } : kind });
    find("#things", HTMLElement).scrollIntoView({ block: "nearest" });
  });
  chooser.onchange = guarded(async () => {
    const file = chooser.files?.[0];
    chooser.value = "";
    if (file) await addProp(workbench, file);
  });
}

async function addProp(workbench: Workbench, file: File): Promise<void> {
  const { height } = await createImageBitmap(file).catch((cause: unknown) => {
    throw new Error(`${file.name}: this is not a picture`, { cause });
  });
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { project } = workbench;
  const inProject = (path: string) => [folderOf(project.scenePath), path].filter(Boolean).join("/");
  let path = `props/${file.name}`;
  for (let number = 2; project.files.some((own) => own.path === inProject(path)); number++) {
    path = `props/${number}-${file.name}`;
  }
  await workbench.update({ ...project, files: [...project.files, newFile(inProject(path), bytes)] });
  await workbench.edit({ add: { prop: [path, height] } });
}
