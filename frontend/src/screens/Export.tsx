import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { refreshProject } from "../api/cache";
import { address, answer, api } from "../api/client";
import { inProject, isActive, useJobs, useProject, useStartJob } from "../api/queries";
import { Confirm } from "../parts/Dialog";
import { IconButton, Title } from "../parts/parts";
import { fileSize, when } from "../parts/wording";
import { JobProblems, JobProgress } from "../shell/Jobs";

const FORMATS = [
  ["pdf", "Searchable PDF", "The scans, with the text hidden behind them"],
  ["txt", "Text", "One printed line a line"],
  ["prose", "Prose", "Paragraphs, with broken words joined"],
  ["epub", "EPUB", "An e-book"],
  ["tei", "TEI", "For a digital edition"],
  ["page", "PAGE", "Layout, your text and the machine's"],
  ["alto", "ALTO", "For libraries' viewers"],
  ["mets", "METS", "A package of ALTO and scans"],
  ["hocr", "hOCR", "HTML with the words' places"],
  ["lines", "Line pairs", "Corrected lines, to train any engine"],
] as const;
const FLOWING = ["txt", "prose", "epub", "tei"];

export function Export() {
  const project = useProject();
  const start = useStartJob();
  const job = useJobs()?.find(({ kind }) => kind === "export");
  const [format, setFormat] = useState("pdf");
  const [isModern, setModern] = useState(false);
  const [doomed, setDoomed] = useState<string>();
  const { data: files } = useQuery({
    queryKey: [project, "exports"],
    queryFn: () => answer(api.GET("/api/projects/{project}/exports", inProject(project))),
  });
  const remove = useMutation({
    mutationFn: (name: string) =>
      answer(api.DELETE("/api/projects/{project}/exports/{name}", { params: { path: { project, name } } })),
    onSettled: () => refreshProject(project),
  });
  const canBeModern = FLOWING.includes(format);
  return (
    <div className="screen">
      <Title>Export</Title>
      <p className="lead">
        Your text is used wherever there is some, and the machine's elsewhere. Title and author come from the{" "}
        <Link href="/settings">settings</Link>.
      </p>
      <div className="columns">
        <form
          className="panel stack"
          onSubmit={(event) => {
            event.preventDefault();
            start.mutate({ kind: "export", format, modern: isModern && canBeModern });
          }}
        >
          <fieldset className="formats" aria-label="Format">
            {FORMATS.map(([value, name, about]) => (
              <label key={value}>
                <input
                  type="radio"
                  name="format"
                  checked={format === value}
                  onChange={() => setFormat(value)}
                />
                <strong>{name}</strong>
                <small>{about}</small>
              </label>
            ))}
          </fieldset>
          <div className="row">
            <label className="check grow">
              <input
                type="checkbox"
                checked={isModern && canBeModern}
                disabled={!canBeModern}
                onChange={() => setModern(!isModern)}
              />
              Today's letter forms, such as s for ſ
            </label>
            <button type="submit" className="primary large">
              Export
            </button>
          </div>
        </form>
        <section className="panel stack">
          <h2>Files</h2>
          {job && isActive(job) && <JobProgress job={job} />}
          <JobProblems job={job} />
          {files?.length === 0 && (
            <p className="quiet">None yet. They are kept in the project's folder “exports”.</p>
          )}
          <ul className="ruled">
            {files?.map(({ name, size, time }) => (
              <li key={name} className="row">
                <div className="grow">
                  <a href={address(project, "exports", name)} download={name}>
                    <Download /> {name}
                  </a>
                  <p className="quiet">
                    {fileSize(size)} · {when(time)}
                  </p>
                </div>
                <IconButton label={`Delete ${name}`} className="bare" onClick={() => setDoomed(name)}>
                  <Trash2 />
                </IconButton>
              </li>
            ))}
          </ul>
        </section>
      </div>
      {doomed && (
        <Confirm
          title={`Delete ${doomed}?`}
          action="Delete"
          onConfirm={() => remove.mutate(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          The pages keep their text.
        </Confirm>
      )}
    </div>
  );
}
