import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search as Lens, Pencil } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import { answer, api } from "../api/client";
import { outbox } from "../api/outbox";
import { pageQuery, useProject } from "../api/queries";
import type { Passage } from "../api/types";
import { Title, Waiting } from "../parts/parts";
import { counted, number } from "../parts/wording";
import type { Painter } from "../viewer/painter";
import { Viewer } from "../viewer/Viewer";

const BATCH = 50;

export function Search() {
  const project = useProject();
  const [search, setSearch] = useSearchParams();
  const [q, skip] = [search.get("q") ?? "", Number(search.get("skip")) || 0];
  const { data, error, refetch } = useQuery({
    queryKey: [project, "search", q, skip],
    queryFn: async () => {
      await outbox.flush();
      return answer(
        api.GET("/api/projects/{project}/search", { params: { path: { project }, query: { q, skip } } }),
      );
    },
    enabled: q !== "",
  });
  const [chosen, setChosen] = useState<Passage[]>();
  const shown = chosen && data?.hits.includes(chosen) ? chosen : data?.hits[0];
  const skipTo = (place: number) => setSearch({ q, skip: `${place}` });
  return (
    <>
      <div className="heading row">
        <Title>Search</Title>
        <search className="grow">
          <form
            className="row"
            onSubmit={(event) => {
              event.preventDefault();
              const asked = `${new FormData(event.currentTarget).get("q")}`;
              if (asked === q) refetch();
              else setSearch({ q: asked });
            }}
          >
            <input
              className="ink grow"
              type="search"
              name="q"
              aria-label="Words or a phrase"
              dir="auto"
              defaultValue={q}
              maxLength={200}
              // biome-ignore lint/a11y/noAutofocus: the field is all that this screen is for
              autoFocus
            />
            <button type="submit" className="primary">
              <Lens /> Search
            </button>
          </form>
        </search>
        <output className="quiet fixed">
          {data && `${counted(data.total, "hit")} on ${counted(data.pages, "page")}`}
        </output>
      </div>
      {!q || data?.total === 0 ? (
        <div className="empty">
          {q && <p>Nothing was found.</p>}
          <p>
            Type words as you would today: ſ, u and v, i and j, accents, capitals and hyphens at the ends of
            lines do not matter. Put a “phrase in quotes”, and a * for any letters.
          </p>
        </div>
      ) : !data ? (
        <Waiting error={error} />
      ) : (
        <div className="split">
          <div className="hits">
            <ol>
              {data.hits.map((hit) => {
                const [first] = hit as [Passage];
                return (
                  <li key={`${first.page} ${first.line} ${first.before} ${first.match}`}>
                    <button
                      type="button"
                      className="item"
                      aria-pressed={hit === shown}
                      onClick={() => setChosen(hit)}
                    >
                      <small>{first.page_name}</small>
                      {hit.map(({ page, line, before, match, after }) => (
                        <span key={`${page} ${line}`} className="ink" dir="auto">
                          {before}
                          <mark>{match}</mark>
                          {after}
                        </span>
                      ))}
                    </button>
                    <Link
                      href={`/pages/${first.page}?${new URLSearchParams({ line: first.line })}`}
                      className="button bare"
                      aria-label={`Correct this line of ${first.page_name}`}
                      title="Correct this line"
                    >
                      <Pencil />
                    </Link>
                  </li>
                );
              })}
            </ol>
            {data.total > BATCH && (
              <div className="after">
                <button type="button" disabled={!skip} onClick={() => skipTo(Math.max(0, skip - BATCH))}>
                  Previous
                </button>
                {number(skip + 1)} to {number(skip + data.hits.length)}
                <button
                  type="button"
                  disabled={skip + BATCH >= data.total}
                  onClick={() => skipTo(skip + BATCH)}
                >
                  Next
                </button>
              </div>
            )}
          </div>
          {shown && <OnScan hit={shown} q={q} />}
        </div>
      )}
    </>
  );
}

function OnScan({ hit, q }: { hit: Passage[]; q: string }) {
  const project = useProject();
  const id = hit[0]?.page ?? 0;
  const { data: page, error } = useQuery({ ...pageQuery(project, id), placeholderData: keepPreviousData });
  const params = { path: { project, page: id }, query: { q } };
  const { data: found } = useQuery({
    queryKey: [project, "highlights", id, q],
    queryFn: () => answer(api.GET("/api/projects/{project}/pages/{page}/highlights", { params })),
  });
  if (!page) return <Waiting error={error} />;
  const all = (page.summary.id === id && found) || [];
  const own = all.filter(({ line, before }) =>
    hit.some((part) => part.line === line && part.before === before),
  );
  const outlinesOf = (highlights: typeof all) => highlights.flatMap(({ outlines }) => outlines);
  const paint = (painter: Painter) => {
    painter.shapes(outlinesOf(all), { fill: "#ffc80059" });
    painter.shapes(outlinesOf(own), { stroke: "#b3261e", width: 2 });
  };
  return <Viewer page={page} paint={paint} focus={outlinesOf(own)[0]} zoomsToFocus />;
}
