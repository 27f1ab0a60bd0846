import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { createContext, useContext } from "react";
import { freshPage, queryClient, refreshProject } from "./cache";
import { answer, api } from "./client";
import { outbox } from "./outbox";
import type { Job, JobRequest, SettingsChange } from "./types";

export const ProjectKey = createContext("");
export const useProject = () => useContext(ProjectKey);
export const inProject = (project: string) => ({ params: { path: { project } } });

export const useSession = () =>
  useQuery({ queryKey: ["session"], queryFn: () => answer(api.GET("/api/session")) });

export function useProjectView() {
  const project = useProject();
  return useQuery({
    queryKey: [project, "project"],
    queryFn: () => answer(api.GET("/api/projects/{project}", inProject(project))),
  });
}

export function usePages() {
  const project = useProject();
  return useQuery({
    queryKey: [project, "pages"],
    queryFn: () => answer(api.GET("/api/projects/{project}/pages", inProject(project))),
  });
}

export const pageQuery = (project: string, page: number) =>
  queryOptions({
    queryKey: [project, "page", page],
    queryFn: () =>
      freshPage(
        project,
        answer(api.GET("/api/projects/{project}/pages/{page}", { params: { path: { project, page } } })),
      ),
  });

export function useHistory(page: number, line?: string) {
  const project = useProject();
  const params = { path: { project, page }, query: { line } };
  return useQuery({
    queryKey: [project, "history", page, line],
    queryFn: async () => {
      await outbox.flush();
      return answer(api.GET("/api/projects/{project}/pages/{page}/history", { params }));
    },
    gcTime: 0,
  });
}

export const isActive = (job: Job) => job.state === "waiting" || job.state === "running";

export function useJobs(isPolling = false): Job[] | undefined {
  const project = useProject();
  return useQuery({
    queryKey: [project, "jobs"],
    queryFn: (): Promise<Job[]> => answer(api.GET("/api/projects/{project}/jobs", inProject(project))),
    refetchInterval: ({ state }) => isPolling && (state.data?.some(isActive) ? 400 : 3000),
  }).data;
}

export function useStartJob() {
  const project = useProject();
  return useMutation({
    mutationFn: async (body: JobRequest) => {
      await outbox.flush();
      return answer(api.POST("/api/projects/{project}/jobs", { ...inProject(project), body }));
    },
    onSuccess(job) {
      // Seen as unfinished once, its end is noticed however soon that comes.
      queryClient.setQueryData<Job[]>([project, "jobs"], (jobs = []) => [
        job,
        ...jobs.filter(({ id }) => id !== job.id),
      ]);
    },
  });
}

export function useChangeSettings() {
  const project = useProject();
  return useMutation({
    mutationFn: (body: SettingsChange) =>
      answer(api.PATCH("/api/projects/{project}/settings", { ...inProject(project), body })),
    onSuccess: () => refreshProject(project),
  });
}
