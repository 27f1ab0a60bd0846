import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { answer, api } from "../api/client";
import { outbox } from "../api/outbox";
import { inProject, useProject } from "../api/queries";
import type { Confusion } from "../api/types";
import { type Cursor, LineList } from "../correction/LineList";
import { useLines } from "../correction/Review";
import { Figure, Title, Waiting } from "../parts/parts";
import { codePoints, number, percent, visible } from "../parts/wording";

const BATCH = 20;

export function Evaluation() {
  const project = useProject();
  const { data, error } = useQuery({
    queryKey: [project, "evaluation"],
    queryFn: () =>
      outbox.flush().then(() => answer(api.GET("/api/projects/{project}/evaluation", inProject(project)))),
  });
  const [chosen, setChosen] = useState<Confusion & { skip: number }>();
  if (!data) return <Waiting error={error} />;
  const first = data.confusions[0];
  const shown = chosen ?? (first && { ...first, skip: 0 });
  return (
    <>
      <div className="heading row">
        <Title>Evaluate</Title>
        <span className="quiet">
          Your corrections, against what the machine had read before you made them.
        </span>
      </div>
      {!data.lines ? (
        <p className="empty">
          There is nothing to compare yet. <Link href="/review">Correct some lines</Link> that have been read.
        </p>
      ) : (
        <div className="split evaluation">
          <section className="column side" aria-label="Errors">
            <dl className="figures">
              <Figure label="Wrong characters">{percent(data.cer, 2)}</Figure>
              <Figure label="Lines with errors">
                {number(data.wrong_lines)} <small>of {number(data.lines)}</small>
              </Figure>
            </dl>
            <table className="confusions">
              <thead>
                <tr>
                  <th scope="col">Printed → read</th>
                  <th scope="col">Times</th>
                  <th scope="col">Of errors</th>
                </tr>
              </thead>
              <tbody>
                {data.confusions.map((own) => (
                  <tr key={`${own.truth}\n${own.read}`}>
                    <td>
                      <button
                        type="button"
                        className="bare ink"
                        title={`${codePoints(own.truth)} → ${codePoints(own.read)}`}
                        aria-pressed={own.truth === shown?.truth && own.read === shown.read}
                        onClick={() => setChosen({ ...own, skip: 0 })}
                      >
                        <bdi>{visible(own.truth)}</bdi> → <bdi>{visible(own.read)}</bdi>
                      </button>
                    </td>
                    <td>{number(own.count)}</td>
                    <td>{percent(own.share, 0)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
            <p className="quiet">
              ␣ is a space, ∅ nothing, and ‹ › mark a private-use sign such as a ligature. Lines from Review
              are the hardest, so their figure is higher than the book's.
            </p>
          </section>
          {shown ? (
            <Lines
              key={JSON.stringify([shown.truth, shown.read, shown.skip])}
              {...shown}
              onMore={() => setChosen({ ...shown, skip: shown.skip + BATCH })}
            />
          ) : (
            <p className="empty">All these lines were read without an error.</p>
          )}
        </div>
      )}
    </>
  );
}

function Lines({ truth, read, skip, onMore }: Confusion & { skip: number; onMore: () => void }) {
  const project = useProject();
  const params = { path: { project }, query: { truth, read, skip, count: BATCH } };
  const { data: lines, error } = useLines(["confused", truth, read, skip], () =>
    answer(api.GET("/api/projects/{project}/evaluation/lines", { params })),
  );
  const [cursor, setCursor] = useState<Cursor>({ place: 0, takesFocus: false });
  if (!lines) return <Waiting error={error} />;
  if (!lines.length) return <p className="empty">There are no more lines with this error.</p>;
  return (
    <LineList lines={lines} cursor={cursor} onCursor={setCursor} showsPage showsReading>
      {lines.length === BATCH && (
        <button type="button" onClick={onMore}>
          More lines
        </button>
      )}
    </LineList>
  );
}
