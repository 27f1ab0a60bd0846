import { MutationCache, notifyManager, QueryCache, QueryClient } from "@tanstack/react-query";
import { tell } from "../parts/messages";
import { ApiError } from "./client";
import type { Line, Page } from "./types";

export function noticeSignOut(error: unknown): void {
  if (error instanceof ApiError && error.status === 401)
    queryClient.invalidateQueries({ queryKey: ["session"] });
}

// A saved line must show in the same render in which it leaves the outbox, or its old text would flash.
notifyManager.setScheduler(queueMicrotask);

export const queryClient: QueryClient = new QueryClient({
  // The server is on this machine as a rule, so it matters not whether the browser is online.
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({
    onError(error, _given, _context, mutation) {
      if (mutation.meta?.showsItsError) return;
      noticeSignOut(error);
      tell(error.message, "error");
    },
  }),
});

export const lineKey = (project: string, line: { page: number; id: string }) =>
  `${project} ${line.page} ${line.id}`;

const saved = new Map<string, { line: Line; time: number }>();

const mapLines = (page: Page, change: (line: Line) => Line): Page => ({
  ...page,
  regions: page.regions.map((region) => ({ ...region, lines: region.lines.map(change) })),
});

/** Show a line as the server now has it, wherever it stands. */
export function enterLine(project: string, line: Line): void {
  saved.set(lineKey(project, line), { line, time: performance.now() });
  const change = (own: Line) => (own.page === line.page && own.id === line.id ? line : own);
  queryClient.setQueryData<Page>([project, "page", line.page], (page) => page && mapLines(page, change));
  queryClient.setQueriesData<Line[]>({ queryKey: [project, "lines"] }, (lines) => lines?.map(change));
}

/** An answer that was under way while a line was saved must not bring its former text back. */
function freshener(project: string): (line: Line) => Line {
  const asked = performance.now();
  return (line) => {
    const later = saved.get(lineKey(project, line));
    return later && later.time > asked ? later.line : line;
  };
}

export async function freshLines(project: string, request: Promise<Line[]>): Promise<Line[]> {
  const freshen = freshener(project);
  return (await request).map(freshen);
}

export async function freshPage(project: string, request: Promise<Page>): Promise<Page> {
  const freshen = freshener(project);
  return mapLines(await request, freshen);
}

/** Lists of lines stay as they are, since somebody may be working through one. */
export function refreshProject(project: string): Promise<void> {
  return queryClient.invalidateQueries({
    predicate: ({ queryKey: [own, kind] }) => own === project && kind !== "lines" && kind !== "jobs",
  });
}
