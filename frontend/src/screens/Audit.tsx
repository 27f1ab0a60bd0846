import { useQuery } from "@tanstack/react-query";
import { ClipboardCheck } from "lucide-react";
import { useState } from "react";
import { address, answer, api } from "../api/client";
import { inProject, isActive, useJobs, useProject, useStartJob } from "../api/queries";
import { Figure, Title, Waiting } from "../parts/parts";
import { capitalised, number, percent } from "../parts/wording";
import { JobProblems } from "../shell/Jobs";
import { WordCheck } from "./WordCheck";

const USES = {
  words: "All words",
  indexing: "Indexing",
  quotation: "Quotation",
  ebook: "An e-book",
  speech: "Reading aloud",
  correction: "Correction",
  highlighting: "Highlighting",
};

export function Audit() {
  const project = useProject();
  const { data, error } = useQuery({
    queryKey: [project, "audit"],
    queryFn: () => answer(api.GET("/api/projects/{project}/audit", inProject(project))),
  });
  const job = useJobs()?.find(({ kind }) => kind === "audit" || kind === "judge");
  const start = useStartJob();
  const [showsReport, setShowsReport] = useState(false);
  if (!data) return <Waiting error={error} />;
  const { summary, sample } = data;
  const isBusy = job !== undefined && isActive(job);
  const interval = ([, low, high]: number[]) => <small>{`${percent(low)} to ${percent(high)}`}</small>;
  return (
    <div className="screen">
      <Title>Audit</Title>
      <p className="lead">
        How good is the text, where nobody has corrected it? Reglet estimates that, and you can check a
        sample.
      </p>
      <form
        className="row fields"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          const target = form.get("target") ? Number(form.get("target")) / 100 : null;
          start.mutate({
            kind: "audit",
            target,
            use: `${form.get("use")}`,
            words: Number(form.get("words")),
          });
        }}
      >
        <label>
          Words that must be right (%)
          <input name="target" type="number" min={1} max={100} step="any" defaultValue={95} />
        </label>
        <label>
          For
          <select name="use" defaultValue={summary?.use}>
            {Object.entries(USES).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <label>
          Words to check
          <input
            name="words"
            type="number"
            min={10}
            max={2000}
            required
            defaultValue={sample.length || 100}
          />
        </label>
        <button type="submit" className="primary" disabled={isBusy}>
          <ClipboardCheck /> Run the audit
        </button>
      </form>
      <JobProblems job={job} />
      {summary && (
        <div className="columns">
          <section className="panel stack">
            <h2>
              Verdict: <span className={`verdict ${summary.verdict}`}>{capitalised(summary.verdict)}</span>
            </h2>
            <p>
              {summary.reason} {summary.extent}
            </p>
            <dl className="figures">
              {summary.estimate && (
                <Figure label="Words right, estimated">
                  {percent(summary.estimate[0])} {interval(summary.estimate)}
                </Figure>
              )}
              {summary.checked && (
                <Figure label="By your check">
                  {percent(summary.checked[0])} {interval(summary.checked)}
                </Figure>
              )}
            </dl>
            <ul>
              {Object.entries(summary.counts).map(([label, count]) => (
                <li key={label}>
                  {label}: {number(count)}
                </li>
              ))}
            </ul>
            <div className="row">
              <button type="button" aria-expanded={showsReport} onClick={() => setShowsReport(!showsReport)}>
                {showsReport ? "Hide" : "Show"} the report
              </button>
              <a className="button" href={address(project, "audit", "report")} download="audit.html">
                Save it
              </a>
            </div>
          </section>
          <WordCheck
            key={summary.sheet}
            sheet={summary.sheet}
            words={sample}
            isBusy={isBusy}
            onJudge={() => start.mutate({ kind: "judge" })}
          />
        </div>
      )}
      {summary && showsReport && (
        <iframe
          key={JSON.stringify(summary)}
          className="report"
          title="The audit's report"
          sandbox=""
          src={address(project, "audit", "report")}
        />
      )}
    </div>
  );
}
