import type { CommentFile } from "./comment.js";

/** In bytes. The file, its text and its comments must all fit in wasm's 4 GiB. */
const LARGEST_FILE = 256 << 20;

/** A script tag has to say where the readers are, since it has no address of its own to import from. */
export const readers = { load: () => import("./readers.js") };

export async function readFile(source: Blob | string | URL): Promise<CommentFile> {
  const name = source instanceof File ? source.name : source instanceof Blob ? "comments" : String(source);
  const [{ readComments }, blob] = await Promise.all([
    readers.load(),
    source instanceof Blob ? source : download(name),
  ]);
  if (blob.size > LARGEST_FILE) throw new Error(`${name}: it is larger than ${LARGEST_FILE >> 20} MiB`);
  return readComments(name, new Uint8Array(await blob.arrayBuffer()));
}

async function download(address: string): Promise<Blob> {
  const response = await fetch(address).catch((cause: unknown) => {
    throw new Error(`${address}: it cannot be fetched`, { cause });
  });
  if (!response.ok) throw new Error(`${address}: the server answered with the status ${response.status}`);
  return response.blob();
}
