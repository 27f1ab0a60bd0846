/** Corrections on their way to the server. One leaves only when it is saved, or when its writer gives it up. */

import { createStore } from "../parts/store";
import { enterLine, lineKey, noticeSignOut } from "./cache";
import { ApiError, api } from "./client";
import type { Line } from "./types";

export interface Unsaved {
  project: string;
  /** As it was when the typing began. */
  line: Line;
  /** Null asks for the machine's reading back. */
  text: string | null;
  styles?: (string | null)[];
  /** False where only styles were given, and nobody has said that the text is right. */
  isChecked: boolean;
  /** Texts that were sent without an answer, and so may have arrived. */
  unanswered: string[];
  trouble?: { kind: "conflict"; theirs: Line | null } | { kind: "refused" | "no answer"; message: string };
}

// In milliseconds.
const TYPING_PAUSE = 700;
const RETRY = 2000;
const STORED = "reglet-unsaved";

export const unsaved = createStore<Record<string, Unsaved>>(
  JSON.parse(sessionStorage.getItem(STORED) ?? "{}"),
);
const timers = new Map<string, number>();
const sending = new Map<string, Promise<void>>();

export const tidy = (text: string) => text.normalize("NFC").trim().replace(/\s+/g, " ");

function put(key: string, entry: Unsaved | undefined): void {
  const { [key]: _, ...others } = unsaved.get();
  unsaved.set(entry ? { ...others, [key]: entry } : others);
  sessionStorage.setItem(STORED, JSON.stringify(unsaved.get()));
}

function sendAfter(key: string, delay: number): void {
  clearTimeout(timers.get(key));
  timers.set(key, window.setTimeout(send, delay, key));
}

/** One request a line at a time, as each builds on the revision that the last one made. */
function send(key: string): Promise<void> {
  clearTimeout(timers.get(key));
  const turn = (sending.get(key) ?? Promise.resolve()).then(() => attempt(key));
  sending.set(key, turn);
  return turn;
}

async function attempt(key: string): Promise<void> {
  const sent = unsaved.get()[key];
  if (!sent || (sent.trouble && sent.trouble.kind !== "no answer")) return;
  const { project, line, text, styles, isChecked } = sent;
  const result = await api
    .PUT("/api/projects/{project}/pages/{page}/lines/{line}", {
      params: { path: { project, page: line.page, line: line.id } },
      body: { text, styles, is_checked: isChecked, revision: line.revision },
      keepalive: true,
    })
    .catch(() => undefined);
  const now = unsaved.get()[key];
  const status = result?.response.status ?? 0;
  if (result?.data?.line) {
    enterLine(project, result.data.line);
    put(
      key,
      now && now !== sent
        ? { ...now, line: result.data.line, unanswered: [], trouble: undefined }
        : undefined,
    );
  } else if (now && status === 409) {
    const theirs = (result?.error as { line: Line | null } | undefined)?.line ?? null;
    if (theirs) enterLine(project, theirs);
    const isOwn = theirs && now.unanswered.includes(theirs.text);
    put(
      key,
      isOwn ? { ...now, line: theirs, unanswered: [] } : { ...now, trouble: { kind: "conflict", theirs } },
    );
    if (isOwn) await attempt(key);
  } else if (now) {
    const error = new ApiError(status, result?.error);
    const mayPass = status === 0 || status === 401 || status >= 500;
    const unanswered = [...new Set([...now.unanswered, tidy(text ?? "")])];
    put(key, {
      ...now,
      unanswered,
      trouble: { kind: mayPass ? "no answer" : "refused", message: error.message },
    });
    noticeSignOut(error);
    if (mayPass) sendAfter(key, RETRY);
  }
}

export const outbox = {
  write(
    project: string,
    line: Line,
    text: string | null,
    how: { styles?: (string | null)[]; isChecked?: boolean; now?: boolean } = {},
  ) {
    const key = lineKey(project, line);
    const before = unsaved.get()[key];
    const keepsStyles = before?.styles?.length === tidy(text ?? "").split(" ").length;
    const styles = how.styles ?? (keepsStyles ? before?.styles : undefined);
    const trouble = before?.trouble?.kind === "refused" ? undefined : before?.trouble;
    put(key, {
      project,
      line: before?.line ?? line,
      text,
      styles,
      isChecked: how.isChecked ?? true,
      unanswered: before?.unanswered ?? [],
      trouble,
    });
    if (how.now) send(key);
    else sendAfter(key, TYPING_PAUSE);
  },

  /** Save it over what somebody else wrote, which stays in the history. */
  insist(key: string, theirs: Line) {
    const entry = unsaved.get()[key];
    if (entry) put(key, { ...entry, line: theirs, trouble: undefined });
    send(key);
  },

  giveUp: (key: string) => put(key, undefined),

  async flush(): Promise<void> {
    await Promise.all(Object.keys(unsaved.get()).map(send));
  },
};

addEventListener("beforeunload", (event) => {
  outbox.flush();
  if (Object.keys(unsaved.get()).length) event.preventDefault();
});
document.addEventListener("visibilitychange", outbox.flush);
outbox.flush();
