// Gets the user's files, whether they are dropped or picked.

import { find, guarded, onClick } from "./page.js";

const MOST_FILES = 5000;

export interface Dropped {
  /** It starts with the name of the folder that was dropped, if one was. */
  path: string;
  file: File;
}

export function onFiles(open: (files: Dropped[]) => Promise<void>): void {
  const openVisible = (files: Dropped[]) => {
    if (files.length > MOST_FILES) throw tooMany();
    return open(files.filter(({ path }) => !/(^|\/)(\.|__MACOSX)/.test(path)));
  };
  for (const name of ["files", "folder"]) {
    const input = find(`#${name}`, HTMLInputElement);
    onClick(`#open-${name}`, () => input.click());
    const picked = () => {
      const files = Array.from(input.files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file }));
      // Otherwise picking the same files again is no change.
      input.value = "";
      return openVisible(files);
    };
    input.addEventListener("change", guarded(picked));
  }

  // These capture, since the editor would take a dropped file for text to insert.
  const onDrag = (name: "dragover" | "dragleave" | "drop", action?: (items: DataTransferItem[]) => void) => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", name === "dragover");
      action?.([...event.dataTransfer.items]);
    };
    addEventListener(name, listener, { capture: true });
  };
  onDrag("dragover");
  onDrag("dragleave");
  onDrag(
    "drop",
    guarded(async (items) => openVisible(await filesOf(items))),
  );
}

async function filesOf(items: DataTransferItem[]): Promise<Dropped[]> {
  // The items can be read only until the first wait.
  const sources = items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found: Dropped[] = [];
  for (const source of sources) {
    if (source instanceof File) found.push({ path: source.name, file: source });
    else if (source) await walk(source, found);
  }
  return found;
}

async function walk(entry: FileSystemEntry, found: Dropped[]): Promise<void> {
  if (entry.name.startsWith(".")) return;
  if (found.length > MOST_FILES) throw tooMany();
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push({ path: entry.fullPath.slice(1), file });
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const readSome = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let some = await readSome(); some.length > 0; some = await readSome()) {
    for (const inner of some) await walk(inner, found);
  }
}

function tooMany(): Error {
  return new Error(`That is more than ${MOST_FILES} files. Open only those of one scene.`);
}
