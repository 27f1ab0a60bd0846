import type { components, paths } from "./schema";

type Schemas = components["schemas"];

export type Point = [number, number];
/** The fetch client types the points of an answer as plain arrays. */
export type Outline = number[][];
type Outlined<T> = Omit<T, "outline"> & { outline: Outline };

export type Line = Outlined<Schemas["LineView"]>;
export type Region = Omit<Outlined<Schemas["RegionView"]>, "lines"> & { lines: Line[] };
export type Page = Omit<Schemas["PageView"], "regions"> & { regions: Region[] };
export type PageSummary = Schemas["PageSummary"];
export type Doubt = Schemas["Doubt"];
export type LayoutEdit = Schemas["LayoutChange"]["edit"];
export type Job = Schemas["Job"];
export type JobRequest =
  paths["/api/projects/{project}/jobs"]["post"]["requestBody"]["content"]["application/json"];
export type Passage = Schemas["Passage"];
export type Confusion = Schemas["Confusion"];
export type Entry = Schemas["Entry"];
export type SampleWord = Omit<Schemas["SampleWord"], "box">;
export type SettingsChange = Schemas["SettingsChange"];
export type Training = Schemas["Training"];
