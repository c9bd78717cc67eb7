// What survives a reload, and what a link holds. None of it is sent to a server.

import { get, set } from "idb-keyval";
import type { Dropped } from "./drop.js";

const PREFIX = "multiplane:";
/** In bytes. A short link can unpack to gigabytes. */
const LARGEST_SCENE = 1 << 20;

/** A browser may block storage, and the playground then works without it. */
export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether it is kept. */
export function keep(key: string, text: string | undefined): boolean {
  try {
    if (text === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, text);
    return true;
  } catch {
    return false;
  }
}

export interface Stored {
  path: Dropped["path"];
  bytes: Uint8Array;
}

export async function recallFiles(): Promise<Stored[]> {
  return (await get<Stored[]>(`${PREFIX}files`).catch(() => undefined)) ?? [];
}

export function keepFiles(files: Stored[]): Promise<boolean> {
  return set(`${PREFIX}files`, files).then(
    () => true,
    () => false,
  );
}

/** The scene goes after the `#`, which a browser does not send. */
export async function linkTo(text: string): Promise<string> {
  const packed = await new Response(
    new Blob([text]).stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#scene=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, location.href).href;
}

/** Takes the scene out of the page's address, so that a reload does not undo later edits. */
export async function takeLinkedScene(): Promise<string | undefined> {
  const base64 = /^#scene=(.*)/.exec(location.hash)?.[1];
  if (base64 === undefined) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > LARGEST_SCENE) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const packed = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    return await new Response(
      new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  } catch (cause) {
    const fault = size > LARGEST_SCENE ? "larger than 1 MiB" : "damaged or cut off";
    throw new Error(`The scene in this link is ${fault}.`, { cause });
  }
}
