import { useQuery } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import { freshLines } from "../api/cache";
import { answer, api } from "../api/client";
import { outbox } from "../api/outbox";
import { inProject, isActive, useJobs, useProject, useProjectView, useStartJob } from "../api/queries";
import type { Line } from "../api/types";
import { Title, Waiting } from "../parts/parts";
import { counted } from "../parts/wording";
import { JobProblems } from "../shell/Jobs";
import { type Cursor, LineList } from "./LineList";

/** A list of lines that stays as it is while somebody works through it. */
export function useLines(name: unknown[], request: () => Promise<Line[]>) {
  const project = useProject();
  return useQuery({
    queryKey: [project, "lines", ...name],
    queryFn: async () => {
      await outbox.flush();
      return freshLines(project, request());
    },
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
}

export function Review() {
  const [search] = useSearchParams();
  const isProposals = search.has("proposals");
  const view = useProjectView().data;
  const start = useStartJob();
  const job = useJobs()?.find(({ kind }) => kind === "propose");
  const [round, setRound] = useState(0);
  const isProposing = job !== undefined && isActive(job);
  return (
    <>
      <div className="heading row">
        <Title>Review</Title>
        <nav className="tabs" aria-label="Lists">
          <Link href="/review" aria-current={isProposals ? undefined : "page"}>
            Most worth correcting
          </Link>
          <Link href="/review?proposals" aria-current={isProposals ? "page" : undefined}>
            Proposed corrections{view?.proposals ? ` (${view.proposals})` : ""}
          </Link>
        </nav>
        {isProposals ? (
          <button
            type="button"
            className="last"
            disabled={isProposing}
            onClick={() => start.mutate({ kind: "propose" })}
          >
            <Sparkles /> Look for corrections
          </button>
        ) : (
          <span className="quiet last">Doubtful lines from all over the book. They teach a model most.</span>
        )}
      </div>
      <div className="notices">{isProposals && <JobProblems job={job} />}</div>
      <Batch
        key={`${isProposals} ${round} ${isProposals && isProposing}`}
        name={[isProposals, round, isProposals && isProposing]}
        isProposals={isProposals}
        onNext={() => setRound(round + 1)}
      />
    </>
  );
}

function Batch({ name, isProposals, onNext }: { name: unknown[]; isProposals: boolean; onNext: () => void }) {
  const project = useProject();
  const path = isProposals ? "/api/projects/{project}/proposals" : "/api/projects/{project}/queue";
  const { data: lines, error } = useLines(name, () => answer(api.GET(path, inProject(project))));
  const [cursor, setCursor] = useState<Cursor>({ place: 0, takesFocus: true });
  if (!lines) return <Waiting error={error} />;
  if (!lines.length) {
    return (
      <p className="empty">
        {isProposals
          ? "No correction is waiting. Reglet looks for words that you have mended elsewhere and, from some hundred corrected lines on, for errors like them."
          : "No line is waiting. Read some pages, if you have not yet."}
      </p>
    );
  }
  const done = lines.filter(({ author }) => author === "human").length;
  return (
    <div className="split single">
      <LineList lines={lines} cursor={cursor} onCursor={setCursor} showsPage>
        <button type="button" className="primary" onClick={onNext}>
          Next lines
        </button>
        <Link href="/train" className="button">
          Train
        </Link>
        <span className="quiet">
          {done} of {counted(lines.length, "line")} done
        </span>
      </LineList>
    </div>
  );
}
