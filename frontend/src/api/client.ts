import createClient from "openapi-fetch";
import type { paths } from "./schema";

export const api = createClient<paths>();

export const NO_ANSWER = "The workbench does not answer. Is it still running?";

export class ApiError extends Error {
  /** 0 if no answer came. */
  readonly status: number;

  constructor(status: number, body?: unknown) {
    const detail = (body as { detail?: unknown } | undefined)?.detail;
    super(
      typeof detail === "string" ? detail : status ? `The workbench met a fault (${status}).` : NO_ANSWER,
    );
    this.status = status;
  }
}

/** The answer's data, or an error that can be shown. */
export async function answer<T>(
  request: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await request.catch(() => Promise.reject(new ApiError(0)));
  if (!response.ok) throw new ApiError(response.status, error);
  return data as T;
}

/** For what the browser fetches by itself: pictures and downloads. */
export function address(project: string, ...parts: (string | number)[]): string {
  return `/api/projects/${[project, ...parts].map(encodeURIComponent).join("/")}`;
}
