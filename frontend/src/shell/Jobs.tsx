import { useMutation } from "@tanstack/react-query";
import { ListChecks, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { queryClient, refreshProject } from "../api/cache";
import { answer, api } from "../api/client";
import { isActive, useJobs, useProject } from "../api/queries";
import type { Job } from "../api/types";
import { Dialog } from "../parts/Dialog";
import { sentence, tell } from "../parts/messages";
import { IconButton } from "../parts/parts";
import { counted, number, when } from "../parts/wording";

const NAMES: Record<string, string> = {
  import: "Import",
  iiif: "IIIF import",
  "read flow": "Reading",
  "read read": "Reading",
  "read segment": "Finding the layout",
  "read prepare": "Cleaning",
  propose: "Post-correction",
  train: "Training",
  audit: "Audit",
  judge: "Verdict",
  export: "Export",
};
// In milliseconds.
const REFRESH_INTERVAL = 1500;

const nameOf = (job: Job) => NAMES[`${job.kind} ${job.variant}`] ?? NAMES[job.kind] ?? job.kind;

/** The bar's view of the jobs. It also brings the screens up to date with what they have done. */
export function Jobs() {
  const project = useProject();
  const jobs = useJobs(true);
  const [isOpen, setOpen] = useState(false);
  const seen = useRef({ active: new Set<number>(), newest: Number.POSITIVE_INFINITY, refreshed: 0 });

  useEffect(() => {
    if (!jobs) return;
    const { active, newest, refreshed } = seen.current;
    const ended = jobs.filter((job) => !isActive(job) && (active.has(job.id) || job.id > newest));
    for (const job of ended) announce(job);
    const isWriting = jobs.some((job) => job.state === "running" && job.stage !== "Training");
    const isDue = ended.length > 0 || (isWriting && performance.now() > refreshed + REFRESH_INTERVAL);
    if (isDue) refreshProject(project);
    seen.current = {
      active: new Set(jobs.filter(isActive).map(({ id }) => id)),
      newest: jobs[0]?.id ?? 0,
      refreshed: isDue ? performance.now() : refreshed,
    };
  }, [jobs, project]);

  const current = jobs?.findLast(isActive);
  return (
    <div className="jobs">
      {current && <JobProgress job={current} />}
      <IconButton label="Jobs" className="bare" onClick={() => setOpen(true)}>
        <ListChecks />
      </IconButton>
      {isOpen && (
        <Dialog title="Jobs" onClose={() => setOpen(false)}>
          {!jobs?.length && <p>Nothing has run yet.</p>}
          <ul className="ruled">
            {jobs?.map((job) => (
              <li key={job.id}>
                <div className="row">
                  <strong>{nameOf(job)}</strong>
                  <span className="quiet">{[when(job.time), job.user].filter(Boolean).join(", ")}</span>
                  <span className="last">{isActive(job) ? <JobProgress job={job} /> : job.state}</span>
                </div>
                <JobProblems job={job} />
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </div>
  );
}

function announce(job: Job): void {
  const name = nameOf(job);
  if (job.error) tell(`${name} failed. ${sentence(job.error)}`, "error");
  else if (job.state === "cancelled") tell(`${name} was cancelled.`);
  else if (job.problem_count)
    tell(`${name} is done, with ${counted(job.problem_count, "remark")}: see Jobs.`, "error");
  else tell(`${name} is done.`);
}

export function JobProgress({ job }: { job: Job }) {
  const project = useProject();
  const cancel = useMutation({
    mutationFn: () =>
      answer(
        api.DELETE("/api/projects/{project}/jobs/{job}", { params: { path: { project, job: job.id } } }),
      ),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: [project, "jobs"] }),
  });
  const stage = job.state === "running" && job.stage ? job.stage : `${nameOf(job)}: waiting`;
  const count = job.total && job.stage !== "Training" ? ` ${number(job.done)}/${number(job.total)}` : "";
  return (
    <span className="job-progress">
      <span>{stage + count}</span>
      <progress aria-label={stage} max={job.total || 1} value={job.total ? job.done : undefined} />
      <IconButton label={`Cancel: ${nameOf(job)}`} className="bare" onClick={() => cancel.mutate()}>
        <X />
      </IconButton>
    </span>
  );
}

export function JobProblems({ job }: { job: Job | undefined }) {
  if (!job || !(job.error || job.problem_count)) return null;
  const more = job.problem_count - job.problems.length;
  return (
    <details className="notice error" open={job.problem_count <= 3}>
      <summary>
        {nameOf(job)}: {job.error ? "failed" : counted(job.problem_count, "remark")}
      </summary>
      <ul>
        {job.error && <li>{sentence(job.error)}</li>}
        {[...new Set(job.problems)].map((problem) => (
          <li key={problem}>{problem}</li>
        ))}
        {more > 0 && <li>And {number(more)} more.</li>}
      </ul>
    </details>
  );
}
