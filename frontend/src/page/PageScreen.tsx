import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Info, Play } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { queryClient } from "../api/cache";
import { pageQuery, usePages, useProject, useStartJob } from "../api/queries";
import { pictureOf } from "../correction/LineEditor";
import { LayoutEditor } from "../layout/LayoutEditor";
import { Dialog } from "../parts/Dialog";
import { IconButton, Title, useShortcuts, Waiting } from "../parts/parts";
import { counted, number } from "../parts/wording";
import { Cleaned } from "./Cleaned";
import { PageHistory } from "./PageHistory";
import { Rename } from "./Rename";
import { Text } from "./Text";

const TABS = [
  ["", "Text"],
  ["layout", "Layout"],
  ["cleaned", "Cleaned"],
  ["history", "History"],
];

// In milliseconds. The page that is shown goes first.
const READ_AHEAD_DELAY = 300;
const LINES_IN_VIEW = 9;
// A larger scan would push the one that is shown out of the server's memory.
const MOST_PIXELS_AHEAD = 30e6;

async function readAhead(project: string, id: number): Promise<void> {
  const page = await queryClient
    .fetchQuery({ ...pageQuery(project, id), staleTime: 10_000 })
    .catch(() => undefined);
  if (!page || page.summary.width * page.summary.height > MOST_PIXELS_AHEAD) return;
  for (const line of page.regions.flatMap(({ lines }) => lines).slice(0, LINES_IN_VIEW)) {
    new Image().src = pictureOf(project, line);
  }
}

export function PageScreen({ id, tab = "" }: { id: number; tab?: string }) {
  const project = useProject();
  const pages = usePages().data ?? [];
  const { data: page, error } = useQuery({ ...pageQuery(project, id), placeholderData: keepPreviousData });
  const start = useStartJob();
  const [, navigate] = useLocation();
  const [showsNotices, setShowsNotices] = useState(false);

  const place = pages.findIndex((own) => own.id === id);
  const [previous, next] = [pages[place - 1], pages[place + 1]];
  const name = pages[place]?.name ?? page?.summary.name ?? "Page";
  const hrefOf = (own: number, to = tab) => `/pages/${own}${to && `/${to}`}`;
  const turn = (to?: { id: number }) => to && navigate(hrefOf(to.id));
  useShortcuts({ PageUp: () => turn(previous), PageDown: () => turn(next) }, true);
  const [nextId, shownId] = [next?.id, page?.summary.id];
  useEffect(() => {
    if (nextId === undefined || shownId === undefined) return;
    const timer = setTimeout(readAhead, READ_AHEAD_DELAY, project, nextId);
    return () => clearTimeout(timer);
  }, [project, nextId, shownId]);

  const lines =
    page?.regions.flatMap((region) => region.lines).filter(({ text, revision }) => text || revision) ?? [];
  const corrected = lines.filter(({ author }) => author === "human").length;
  return (
    <>
      <div className="heading row">
        <div className="segments">
          <IconButton
            label="Previous page"
            keys="PgUp"
            aria-disabled={!previous}
            onClick={() => turn(previous)}
          >
            <ChevronLeft />
          </IconButton>
          <IconButton label="Next page" keys="PgDn" aria-disabled={!next} onClick={() => turn(next)}>
            <ChevronRight />
          </IconButton>
        </div>
        <Title>{name}</Title>
        <Rename id={id} name={name} />
        {place >= 0 && (
          <span className="quiet fixed">
            {number(place + 1)} of {number(pages.length)}
          </span>
        )}
        <nav className="tabs" aria-label="Views of the page">
          {TABS.map(([own = "", label]) => (
            <Link key={own} href={hrefOf(id, own)} aria-current={own === tab ? "page" : undefined}>
              {label}
            </Link>
          ))}
        </nav>
        <span className="quiet last fixed">
          {lines.length > 0 && `${corrected} of ${counted(lines.length, "line")} corrected`}
        </span>
        {page && page.notices.length > 0 && (
          <button type="button" className="bare" onClick={() => setShowsNotices(true)}>
            <Info /> {counted(page.notices.length, "notice")}
          </button>
        )}
        <button
          type="button"
          className={lines.length ? undefined : "primary"}
          title="Your corrections and your layout stay"
          onClick={() => start.mutate({ kind: "read", step: lines.length ? "read" : "flow", pages: [name] })}
        >
          <Play /> {lines.length ? "Read again" : "Read this page"}
        </button>
      </div>
      {!page ? (
        <Waiting error={error} />
      ) : tab === "layout" ? (
        <LayoutEditor key={page.summary.id} page={page} />
      ) : tab === "cleaned" ? (
        <Cleaned page={page} />
      ) : tab === "history" ? (
        <PageHistory page={page} />
      ) : (
        <Text
          page={page}
          after={
            next && (
              <Link href={hrefOf(next.id)} className="button primary">
                Next page
              </Link>
            )
          }
        />
      )}
      {showsNotices && (
        <Dialog title="Notices on this page" onClose={() => setShowsNotices(false)}>
          <ul>
            {page?.notices.map((notice) => (
              <li key={notice}>{notice}</li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}
