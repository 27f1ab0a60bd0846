import { useMutation } from "@tanstack/react-query";
import { freshPage, queryClient } from "../api/cache";
import { answer, api } from "../api/client";
import { outbox } from "../api/outbox";
import { pageQuery, useProject } from "../api/queries";
import type { LayoutEdit, Page } from "../api/types";

/** Versions on the server. They hold only while the page has the layout that this tab left it with. */
interface Trail {
  revision: string;
  undo: number[];
  redo: number[];
}

const trails = new Map<string, Trail>();

export function useLayoutEdits(page: Page) {
  const project = useProject();
  const { id } = page.summary;
  const { queryKey } = pageQuery(project, id);
  const kept = trails.get(`${queryKey}`);
  const { undo, redo } = kept?.revision === page.revision ? kept : { undo: [], redo: [] };

  const change = useMutation({
    mutationFn: async ({ edit, step }: { edit: LayoutEdit; step?: "undo" | "redo" }) => {
      await outbox.flush();
      const params = { path: { project, page: id } };
      const request = answer(
        api.POST("/api/projects/{project}/pages/{page}/layout", {
          params,
          body: { edit, revision: page.revision },
        }),
      );
      const edited = await freshPage(
        project,
        request.then((own) => own.page),
      );
      const { version } = await request;
      trails.set(`${queryKey}`, {
        revision: edited.revision,
        undo: step === "undo" ? undo.slice(0, -1) : [...undo, version],
        redo: step === "undo" ? [...redo, version] : step === "redo" ? redo.slice(0, -1) : [],
      });
      await queryClient.cancelQueries({ queryKey });
      queryClient.setQueryData(queryKey, edited);
      return edited;
    },
    onError: () => queryClient.invalidateQueries({ queryKey }),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: [project, "history"] }),
  });

  const isBusy = change.isPending;
  const stepper = (step: "undo" | "redo", version: number | undefined) =>
    version === undefined
      ? undefined
      : () => isBusy || change.mutate({ edit: { action: "restore", version }, step });
  return {
    isBusy,
    /** The edit that is under way. */
    pending: isBusy ? change.variables.edit : undefined,
    edit: (edit: LayoutEdit, onSuccess?: (page: Page) => void) =>
      isBusy || change.mutate({ edit }, { onSuccess }),
    undo: stepper("undo", undo.at(-1)),
    redo: stepper("redo", redo.at(-1)),
  };
}
