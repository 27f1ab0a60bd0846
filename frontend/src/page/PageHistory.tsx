import { Link } from "wouter";
import { useHistory } from "../api/queries";
import type { Page } from "../api/types";
import { Change } from "../correction/LineHistory";
import { useLayoutEdits } from "../layout/useLayoutEdits";
import { tell } from "../parts/messages";
import { Waiting } from "../parts/parts";
import { when } from "../parts/wording";

export function PageHistory({ page }: { page: Page }) {
  const { data, error } = useHistory(page.summary.id);
  const { edit } = useLayoutEdits(page);
  const present = new Set(page.regions.flatMap(({ lines }) => lines.map(({ id }) => id)));
  if (!data) return <Waiting error={error} />;
  return (
    <div className="screen columns">
      <section className="panel">
        <h2>Corrections</h2>
        {!data.entries.length && <p className="quiet">Nobody has corrected a line of this page yet.</p>}
        <ul className="ruled">
          {data.entries.map((entry) => (
            <li key={`${entry.line} ${entry.time}`} className="row">
              <Change entry={entry} />
              {present.has(entry.line) && (
                <Link href={`/pages/${page.summary.id}?${new URLSearchParams({ line: entry.line })}`}>
                  Go to the line
                </Link>
              )}
            </li>
          ))}
        </ul>
      </section>
      <section className="panel">
        <h2>Earlier layouts</h2>
        <p className="quiet">
          {data.versions.length ? "Restoring one keeps your later corrections." : "There are none yet."}
        </p>
        <ul className="ruled">
          {data.versions.map(({ id, what, time, user }) => (
            <li key={id} className="row">
              <div className="grow">
                Before “{what}”<p className="quiet">{[when(time), user].filter(Boolean).join(" · ")}</p>
              </div>
              <button
                type="button"
                onClick={() =>
                  edit({ action: "restore", version: id }, () => tell("The layout is restored."))
                }
              >
                Restore
              </button>
            </li>
          ))}
        </ul>
      </section>
    </div>
  );
}
