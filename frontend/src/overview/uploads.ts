import { ApiError, address } from "../api/client";
import { createStore } from "../parts/store";

export interface Chosen {
  file: File;
  /** With the folders below, and including, one that was chosen. */
  path: string;
}

/** The share that has been sent, while files are on their way. */
export const uploading = createStore<number | null>(null);

export const chosenFrom = (files: FileList | null): Chosen[] =>
  Array.from(files ?? [], (file) => ({ file, path: file.webkitRelativePath || file.name }));

export async function droppedFiles(transfer: DataTransfer): Promise<Chosen[]> {
  // The items are gone once the event is over.
  const items = Array.from(transfer.items, (item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const found = items.map(({ entry, file }) =>
    entry?.isDirectory ? filesOf(entry) : file ? [{ file, path: file.name }] : [],
  );
  return (await Promise.all(found)).flat();
}

async function filesOf(entry: FileSystemEntry): Promise<Chosen[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[] = [];
  for (;;) {
    // It gives a hundred at a time.
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!batch.length) return found;
    for (const inner of batch) found.push(...(await filesOf(inner)));
  }
}

/** Of a folder, what a project can use. Single files go anyway, so that the server says what is wrong. */
export function worthSending(chosen: Chosen[], suffixes: string[]): Chosen[] {
  return chosen.filter(({ path }) => {
    const isUsable = suffixes.some((suffix) => path.toLowerCase().endsWith(suffix));
    // OCR4all keeps a picture of every region and line in folders below "processing".
    return !path.includes("/") || (isUsable && !/(^|\/)(\.|__MACOSX\/|processing\/[^/]+\/)/.test(path));
  });
}

/** Returns what went wrong with single files. */
export async function upload(project: string, files: Chosen[], mostBytes: number): Promise<string[]> {
  const total = files.reduce((sum, { file }) => sum + file.size, 1);
  const problems: string[] = [];
  let sent = 0;
  try {
    for (const { file, path } of files) {
      uploading.set(sent / total);
      try {
        if (file.size > mostBytes)
          problems.push(`${path} is over the limit of ${mostBytes / 1e6} MB for one file.`);
        else await put(project, { file, path }, (bytes) => uploading.set((sent + bytes) / total));
      } catch (error) {
        if (!(error instanceof ApiError) || error.status === 401) throw error;
        problems.push(error.status ? error.message : `${path} did not arrive.`);
      }
      sent += file.size;
    }
  } finally {
    uploading.set(null);
  }
  return problems;
}

// Unlike fetch, this tells how far an upload is.
function put(project: string, { file, path }: Chosen, advance: (bytes: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `${address(project, "files")}?${new URLSearchParams({ path })}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => advance(loaded);
    request.onloadend = () =>
      request.status === 204 ? resolve() : reject(new ApiError(request.status, request.response));
    request.send(file);
  });
}
