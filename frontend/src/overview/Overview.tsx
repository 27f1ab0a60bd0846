import { useMutation } from "@tanstack/react-query";
import { Play, Plus, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { refreshProject } from "../api/cache";
import { answer, api } from "../api/client";
import { inProject, useJobs, usePages, useProject, useStartJob } from "../api/queries";
import type { PageSummary } from "../api/types";
import { Confirm, Dialog } from "../parts/Dialog";
import { IconButton, Title, Waiting } from "../parts/parts";
import { capitalised, counted, number, percent } from "../parts/wording";
import { JobProblems } from "../shell/Jobs";
import { AddFiles, WhoWrote } from "./AddFiles";
import { PageGrid } from "./PageGrid";

const STEPS = {
  flow: "Whole flow",
  prepare: "Only clean the pictures",
  segment: "Only find the layout",
  read: "Only read the lines",
  propose: "Only propose corrections",
};
type Step = keyof typeof STEPS;

export function Overview() {
  const { data: pages, error } = usePages();
  const [isAdding, setAdding] = useState(false);
  const lastJob = useJobs()?.find(({ kind }) => ["import", "iiif", "read"].includes(kind));
  if (!pages) return <Waiting error={error} />;
  const notices = (
    <div className="notices">
      <WhoWrote />
      <JobProblems job={lastJob} />
    </div>
  );
  if (!pages.length) {
    return (
      <div className="screen narrow">
        <Title>Add your scans</Title>
        <p className="lead">Reglet reads them, you correct a few lines, and it learns your book from them.</p>
        {notices}
        <AddFiles />
      </div>
    );
  }
  return (
    <>
      <div className="heading row">
        <Title>Pages</Title>
        <Totals pages={pages} />
        <button type="button" className="last" onClick={() => setAdding(true)}>
          <Plus /> Add pages
        </button>
      </div>
      {notices}
      <Pages pages={pages} />
      {isAdding && (
        <Dialog title="Add pages" onClose={() => setAdding(false)}>
          <AddFiles onStart={() => setAdding(false)} />
        </Dialog>
      )}
    </>
  );
}

function Totals({ pages }: { pages: PageSummary[] }) {
  const sum = (of: PageSummary[], value: (page: PageSummary) => number) =>
    of.reduce((all, own) => all + value(own), 0);
  const rated = pages.filter(({ accuracy }) => accuracy !== null);
  const [lines, corrected] = [sum(pages, (page) => page.lines), sum(pages, (page) => page.corrected)];
  const accuracy = sum(rated, (page) => page.lines * (page.accuracy ?? 0)) / sum(rated, (page) => page.lines);
  const parts = [
    counted(pages.length, "page"),
    lines > 0 && `${number(corrected)} of ${counted(lines, "line")} corrected`,
    rated.length > 0 && `about ${percent(accuracy, 0)} of words right`,
  ];
  return <span className="quiet">{parts.filter(Boolean).join(" · ")}</span>;
}

function Pages({ pages }: { pages: PageSummary[] }) {
  const project = useProject();
  const start = useStartJob();
  const [marked, setMarked] = useState(new Set<string>());
  const [view, setView] = useState("all");
  const [step, setStep] = useState<Step>("flow");
  const [asking, setAsking] = useState<"remove" | "segment">();
  const anchor = useRef<PageSummary>(undefined);

  const shown = pages.filter(({ state }) => view === "all" || view === "worst" || view === state);
  if (view === "worst") shown.sort((one, other) => (one.accuracy ?? 2) - (other.accuracy ?? 2));
  const selected = shown.filter(({ name }) => marked.has(name));
  const unread = shown.filter(({ state }) => state === "new");
  const targets = selected.length ? selected : step === "flow" && unread.length ? unread : shown;
  const names = targets.map(({ name }) => name);

  const select = (page: PageSummary, isRange: boolean) => {
    const ends = [page, (isRange && anchor.current) || page].map(({ id }) =>
      shown.findIndex((own) => own.id === id),
    );
    const next = new Set(marked);
    for (const { name } of shown.slice(Math.max(0, Math.min(...ends)), Math.max(...ends) + 1)) {
      if (marked.has(page.name)) next.delete(name);
      else next.add(name);
    }
    anchor.current = page;
    setMarked(next);
  };
  const run = () =>
    start.mutate(step === "propose" ? { kind: step, pages: names } : { kind: "read", step, pages: names });
  const remove = useMutation({
    mutationFn: () =>
      answer(api.POST("/api/projects/{project}/pages/removal", { ...inProject(project), body: names })),
    onSettled: () => refreshProject(project),
  });

  return (
    <>
      <div className="toolbar">
        <label className="check">
          <input
            type="checkbox"
            checked={selected.length > 0}
            onChange={() => setMarked(new Set(selected.length ? [] : shown.map(({ name }) => name)))}
          />
          {selected.length ? `${number(selected.length)} selected` : "Select all"}
        </label>
        <select aria-label="Show" value={view} onChange={(event) => setView(event.target.value)}>
          <option value="all">All pages</option>
          <option value="worst">Worst first</option>
          {["new", "segmented", "read", "in progress", "corrected", "damaged"].map((state) => (
            <option key={state} value={state}>
              {capitalised(state)}
            </option>
          ))}
        </select>
        <IconButton
          label="Remove the selected pages"
          disabled={!selected.length}
          onClick={() => setAsking("remove")}
        >
          <Trash2 />
        </IconButton>
        <select
          className="last"
          aria-label="Step"
          value={step}
          onChange={(event) => setStep(event.target.value as Step)}
        >
          {Object.entries(STEPS).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
        <button
          type="button"
          className="primary"
          disabled={!targets.length}
          onClick={() => (step === "segment" && targets.some(({ lines }) => lines) ? setAsking(step) : run())}
        >
          <Play /> {step === "flow" ? "Read" : "Run on"}{" "}
          {counted(targets.length, targets === unread ? "new page" : "page")}
        </button>
      </div>
      {shown.length ? (
        <PageGrid pages={shown} selected={marked} onSelect={select} />
      ) : (
        <p className="empty">No page is in that state.</p>
      )}
      {asking === "remove" && (
        <Confirm
          title={`Remove ${counted(names.length, "page")}?`}
          action="Remove"
          onConfirm={remove.mutate}
          onClose={() => setAsking(undefined)}
        >
          Their text moves to the project's folder “removed”, and their scans stay where they are.
        </Confirm>
      )}
      {asking === "segment" && (
        <Confirm
          title="Find the layout anew?"
          action="Find it"
          onConfirm={run}
          onClose={() => setAsking(undefined)}
        >
          It replaces the regions and lines of these pages, also those that you drew, and clears the machine's
          text. Your corrections are carried over, and each page's History can bring its former layout back.
        </Confirm>
      )}
    </>
  );
}
