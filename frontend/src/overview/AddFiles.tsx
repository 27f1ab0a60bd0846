import { useMutation } from "@tanstack/react-query";
import { FileImage, FolderOpen } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useProject, useProjectView, useStartJob } from "../api/queries";
import { Dialog } from "../parts/Dialog";
import { createStore } from "../parts/store";
import { counted, fileSize } from "../parts/wording";
import { type Chosen, chosenFrom, droppedFiles, upload, uploading, worthSending } from "./uploads";

const refused = createStore<string[]>([]);

function useAddFiles() {
  const project = useProject();
  const view = useProjectView().data;
  const start = useStartJob();
  return useMutation({
    scope: { id: "upload" },
    mutationFn: async (chosen: Chosen[]) => {
      const files = worthSending(chosen, view?.upload_suffixes ?? []);
      if (!files.length) throw new Error("There are no scans, text files or models among these.");
      const problems = await upload(project, files, view?.most_upload_bytes ?? 0);
      refused.set(problems);
      if (problems.length < files.length) start.mutate({ kind: "import" });
    },
  }).mutate;
}

/** Takes files that are dropped anywhere on the workbench, and shows how their upload goes. */
export function FileDrop() {
  const add = useAddFiles();
  const [isOver, setOver] = useState(false);
  const sent = uploading.useValue((share) => share);
  const problems = refused.useValue((all) => all);

  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
    if (event.type === "drop") droppedFiles(event.dataTransfer).then(add);
  });
  useEffect(() => {
    const { signal, abort } = listening();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, { signal });
    addEventListener("beforeunload", (event) => uploading.get() !== null && event.preventDefault(), {
      signal,
    });
    return abort;
  }, []);

  return (
    <>
      {isOver && <div className="drop">Drop to add to the project</div>}
      {sent !== null && (
        <label className="uploading">
          Uploading <progress value={sent} />
        </label>
      )}
      {problems.length > 0 && (
        <Dialog
          title={`${counted(problems.length, "file")} could not be added`}
          onClose={() => refused.set([])}
        >
          <ul>
            {problems.map((problem) => (
              <li key={problem}>{problem}</li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}

function listening() {
  const controller = new AbortController();
  return { signal: controller.signal, abort: () => controller.abort() };
}

export function AddFiles({ onStart }: { onStart?: () => void }) {
  const add = useAddFiles();
  const start = useStartJob();
  const view = useProjectView().data;
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  const take = (input: HTMLInputElement) => {
    add(chosenFrom(input.files));
    input.value = "";
    onStart?.();
  };
  return (
    <div className="stack">
      <div className="drop-zone">
        <p>
          <strong>Drop scans, PDFs or folders here.</strong>
        </p>
        <div className="row">
          <button type="button" className="primary" onClick={() => files.current?.click()}>
            <FileImage /> Choose files
          </button>
          <button type="button" onClick={() => folder.current?.click()}>
            <FolderOpen /> Choose a folder
          </button>
        </div>
        <p className="quiet">
          JPEG, PNG, TIFF, JPEG 2000, WebP and PDF, up to {view && fileSize(view.most_upload_bytes)} a file.
          Also PAGE or ALTO with their scans, OCR4all projects, and Reglet's models. Your files are never
          changed.
        </p>
        <input hidden ref={files} type="file" multiple onChange={(event) => take(event.currentTarget)} />
        <input
          hidden
          ref={folder}
          type="file"
          {...{ webkitdirectory: "" }}
          onChange={(e) => take(e.currentTarget)}
        />
      </div>
      <form
        className="row fields"
        action={(form) =>
          start.mutate({ kind: "iiif", address: `${form.get("address")}`.trim() }, { onSuccess: onStart })
        }
      >
        <label className="grow">
          Or fetch a library's scans, by the address of their IIIF manifest
          <input name="address" type="url" required placeholder="https://…/manifest.json" />
        </label>
        <button type="submit">Fetch</button>
      </form>
    </div>
  );
}

/** A wrong guess would have a transcription read over, or the errors of OCR learnt. */
export function WhoWrote() {
  const files = useProjectView().data?.undecided ?? [];
  const start = useStartJob();
  if (!files.length) return null;
  return (
    <div className="notice row">
      <div className="grow">
        <strong>{counted(files.length, "file")} came with text. Who wrote it?</strong> A person's text is
        kept, and trained on. A machine's can be read again.{" "}
        <details>
          <summary>Which files?</summary>
          <ul>
            {files.map((file) => (
              <li key={file}>{file}</li>
            ))}
          </ul>
        </details>
      </div>
      <button type="button" onClick={() => start.mutate({ kind: "import", text: "human" })}>
        A person
      </button>
      <button type="button" onClick={() => start.mutate({ kind: "import", text: "machine" })}>
        A machine
      </button>
    </div>
  );
}
