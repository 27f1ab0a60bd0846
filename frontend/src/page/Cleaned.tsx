import { address } from "../api/client";
import { useProject, useStartJob } from "../api/queries";
import type { Page } from "../api/types";
import { Viewer } from "../viewer/Viewer";

export function Cleaned({ page }: { page: Page }) {
  const project = useProject();
  const start = useStartJob();
  const { id, name } = page.summary;
  return (
    <div className="split">
      <Viewer page={page} paint={() => undefined} />
      {page.prepared.length ? (
        <div className="cleaned">
          {page.prepared.map((file) => (
            <a
              key={file}
              href={address(project, "pages", id, "prepared", file)}
              download={file}
              title="Save this picture"
            >
              <img src={address(project, "pages", id, "prepared", file)} alt={`${file}, the cleaned page`} />
            </a>
          ))}
        </div>
      ) : (
        <div className="empty">
          <p>A cleaned picture is upright, straight, cropped and evenly lit. Reading does not need one.</p>
          <button
            type="button"
            onClick={() => start.mutate({ kind: "read", step: "prepare", pages: [name] })}
          >
            Clean this page
          </button>
        </div>
      )}
    </div>
  );
}
