import { GraduationCap } from "lucide-react";
import { Link } from "wouter";
import { isActive, useChangeSettings, useJobs, useProjectView, useStartJob } from "../api/queries";
import type { Job } from "../api/types";
import { Figure, Title, Waiting } from "../parts/parts";
import { counted, number, percent } from "../parts/wording";
import { JobProblems, JobProgress } from "../shell/Jobs";
import { Curve } from "./Curve";

const GOOD_START = 60;
const AS_BEFORE = "/";

export function Training() {
  const { data: view, error } = useProjectView();
  const job = useJobs()?.find(({ kind }) => kind === "train");
  const start = useStartJob();
  if (!view) return <Waiting error={error} />;
  const { corrected_lines: lines, fewest_training_lines: fewest } = view;
  const isBusy = job !== undefined && isActive(job);
  const canStart = (count: number) => view.can_train && !isBusy && count >= fewest;
  return (
    <div className="screen">
      <Title>Train</Title>
      <p className="lead">
        Reglet learns your book's type from the lines that you have corrected, and reads the others again.
      </p>
      {!view.can_train && (
        <p className="notice">
          Training needs PyTorch, which is not installed. In Reglet's folder, run{" "}
          <code>pip install ".[train]"</code> once, and start the workbench again.
        </p>
      )}
      <div className="columns narrow-first">
        <form
          className="panel stack"
          onSubmit={(event) => {
            event.preventDefault();
            const form = new FormData(event.currentTarget, (event.nativeEvent as SubmitEvent).submitter);
            const task = form.get("task") === "typography" ? "typography" : "recognition";
            start.mutate({
              kind: "train",
              task,
              base: form.get("base") === AS_BEFORE ? null : `${form.get("base")}`,
              voting: form.has("voting"),
              reread: form.has("reread"),
            });
          }}
        >
          <dl className="figures">
            <Figure label="Corrected lines">{number(lines)}</Figure>
          </dl>
          <p className="quiet">
            {lines < GOOD_START
              ? `${fewest} are the least, and ${GOOD_START} a good start. `
              : "Each doubling helps. "}
            <Link href="/review">Correct the lines that teach most.</Link>
          </p>
          <button type="submit" className="primary large" disabled={!canStart(lines)}>
            <GraduationCap /> Train on my corrections
          </button>
          <details>
            <summary>Options</summary>
            <div className="stack">
              <label className="check">
                <input type="checkbox" name="reread" defaultChecked /> Read the uncorrected lines again
              </label>
              <label className="check">
                <input type="checkbox" name="voting" /> Five models that vote: a little better, five times as
                slow
              </label>
              <label>
                Start from
                <select name="base">
                  <option value={AS_BEFORE}>What the model in use started from</option>
                  <option value="">The shipped model</option>
                  {view.models.map(
                    ({ name, task }) => task === "recognition" && <option key={name}>{name}</option>,
                  )}
                </select>
              </label>
            </div>
          </details>
          <hr />
          <h2>Typography</h2>
          <p className="quiet">
            {counted(view.styled_lines, "line")} with labelled words. Label them under Styles while you
            correct, and a second model labels the rest.
          </p>
          <button type="submit" name="task" value="typography" disabled={!canStart(view.styled_lines)}>
            Train on my labels
          </button>
        </form>
        <section className="panel stack" aria-label="The last training">
          {job ? (
            <Course job={job} />
          ) : (
            <p className="empty">The curve appears here. Sixty lines take about a minute.</p>
          )}
        </section>
      </div>
    </div>
  );
}

function Course({ job }: { job: Job }) {
  const { training, curve, variant } = job;
  const settings = useProjectView().data?.settings;
  const change = useChangeSettings();
  const setting = variant === "typography" ? "typography" : "model";
  const unit = variant === "typography" ? "words" : "characters";
  return (
    <>
      <div className="row">
        <h2>Wrong {unit} on lines held out from training</h2>
        <span className="last">
          {isActive(job) ? <JobProgress job={job} /> : job.state === "cancelled" && "Cancelled"}
        </span>
      </div>
      <JobProblems job={job} />
      {training && (
        <dl className="figures">
          {training.before !== null && (
            <Figure label="Before any training">{percent(training.before, 2)}</Figure>
          )}
          <Figure label="After">{percent(training.after, 2)}</Figure>
          <Figure label="Lines learnt">
            {number(training.used - (training.held_out < training.used ? training.held_out : 0))}
          </Figure>
          <Figure label="Lines held out">{number(training.held_out)}</Figure>
        </dl>
      )}
      <Curve points={curve} before={training?.before} />
      {training && (
        <>
          {settings?.[setting] === training.model || isActive(job) ? (
            <p>
              The project reads with {training.model}.{" "}
              {training.is_adopted && training.after > (training.before ?? 1)
                ? "On so few lines, a rise as small as this may be chance. Settings can take it out of use."
                : training.held_out < 20 && "So few lines give only a rough figure."}
            </p>
          ) : (
            <div className="notice row">
              <span className="grow">
                {training.model} is not in use
                {training.is_adopted
                  ? "."
                  : ", as it read these lines worse. Check your corrections, or add more."}
              </span>
              <button type="button" onClick={() => change.mutate({ [setting]: training.model })}>
                Use it
              </button>
            </div>
          )}
          {training.added_characters && (
            <p>
              New letters: <span className="ink">{[...training.added_characters].join(" ")}</span>
            </p>
          )}
          {!!training.remarks?.length && (
            <details>
              <summary>{counted(training.remarks.length, "line")} to look at</summary>
              <ul>
                {training.remarks.map((remark) => (
                  <li key={remark}>{remark}</li>
                ))}
              </ul>
            </details>
          )}
        </>
      )}
    </>
  );
}
