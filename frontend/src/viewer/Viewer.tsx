import { useEffect } from "react";
import { createStore } from "../parts/store";
import type { Props } from "./DeepZoom";

export type { Pointer } from "./DeepZoom";

// In milliseconds.
const LOADING_DELAY = 600;

// OpenSeadragon is half of all the code, and the overview is not to wait for it.
const loaded = createStore<typeof import("./DeepZoom") | undefined>(undefined);
const load = () => void import("./DeepZoom").then(loaded.set);
setTimeout(load, LOADING_DELAY);

export function Viewer(props: Props) {
  const DeepZoom = loaded.useValue((module) => module?.DeepZoom);
  useEffect(load, []);
  return DeepZoom ? <DeepZoom {...props} /> : <div className="viewer" />;
}
