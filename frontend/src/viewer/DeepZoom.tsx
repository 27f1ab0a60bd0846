import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import OpenSeadragon from "openseadragon";
import { useEffect, useEffectEvent, useRef } from "react";
import { address } from "../api/client";
import { useProject } from "../api/queries";
import type { Outline, Page, Point } from "../api/types";
import { IconButton } from "../parts/parts";
import { Painter } from "./painter";
import { boxOf } from "./shapes";

export interface Pointer {
  type: "press" | "drag" | "release" | "click" | "double-click" | "move";
  point: Point;
  /** How many pixels of the scan a few on the screen are. */
  reach: number;
  isAdding: boolean;
}

export interface Props {
  page: Page;
  paint: (painter: Painter) => void;
  /** Returns true if it has used the event, and the scan is not to move. */
  onPointer?: (pointer: Pointer) => unknown;
  /** Brought into view whenever it changes. */
  focus?: Outline;
  /** Whether to come close enough to read it. */
  zoomsToFocus?: boolean;
  cursor?: string;
}

const TILE = 512;
const OWN_KEYS = /^(Arrow\w+|[-+=0])$/;

export function DeepZoom({ page, paint, onPointer, focus, zoomsToFocus, cursor }: Props) {
  const project = useProject();
  const holder = useRef<HTMLDivElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const viewer = useRef<OpenSeadragon.Viewer>(null);
  const { id, width, height, turn } = page.summary;

  const repaint = useEffectEvent(() => {
    const [canvas, image] = [overlay.current, viewer.current?.world.getItemAt(0)];
    const context = canvas?.getContext("2d");
    const size = viewer.current?.viewport.getContainerSize();
    if (!canvas || !context || !size) return;
    const [across, down] = [Math.round(size.x * devicePixelRatio), Math.round(size.y * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down)
      Object.assign(canvas, { width: across, height: down });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, size.x, size.y);
    if (!image) return;
    const at = (x: number, y: number) => image.imageToViewerElementCoordinates(new OpenSeadragon.Point(x, y));
    const origin = at(0, 0);
    const [right, below] = [at(1, 0).minus(origin), at(0, 1).minus(origin)];
    const matrix = new DOMMatrix([right.x, right.y, below.x, below.y, origin.x, origin.y]);
    paint(new Painter(context, matrix, size.x, size.y));
  });

  const point = useEffectEvent((type: Pointer["type"], position: OpenSeadragon.Point, event: MouseEvent) => {
    const image = viewer.current?.world.getItemAt(0);
    if (!image) return false;
    const at = image.viewerElementToImageCoordinates(position);
    const reach = at.distanceTo(
      image.viewerElementToImageCoordinates(position.plus(new OpenSeadragon.Point(7, 0))),
    );
    const isAdding = event.shiftKey || event.ctrlKey || event.metaKey;
    const isUsed = onPointer?.({ type, point: [Math.round(at.x), Math.round(at.y)], reach, isAdding });
    if (isUsed) repaint();
    return isUsed === true;
  });

  const reveal = useEffectEvent((isAtOnce = false) => {
    const [viewport, image] = [viewer.current?.viewport, viewer.current?.world.getItemAt(0)];
    if (!viewport || !image || !focus?.length) return;
    const { left, top, right, bottom } = boxOf(focus);
    const wanted = image.imageToViewportRectangle(left, top, right - left, bottom - top);
    const seen = viewport.getBounds().getBoundingBox();
    const [long, thin] = [Math.max(wanted.width, wanted.height), Math.min(wanted.width, wanted.height)];
    const pixels = viewport.getZoom() * viewport.getContainerSize().x;
    // Close enough to read, but never so close that the whole does not fit.
    const zoom = Math.min(30 / (thin * viewport.getContainerSize().x), 0.9 / long);
    const isTooSmall = zoomsToFocus && thin * pixels < 12 && zoom > viewport.getZoom();
    if (isTooSmall) viewport.zoomTo(zoom, undefined, isAtOnce);
    const centre = wanted.getCenter();
    const fits = wanted.width < seen.width && wanted.height < seen.height;
    const needed = fits ? [wanted.getTopLeft(), wanted.getBottomRight()] : [centre];
    if (isTooSmall || !needed.every((own) => seen.containsPoint(own))) {
      viewport.panTo(centre, isAtOnce).applyConstraints(isAtOnce);
    }
  });

  useEffect(() => {
    const made = OpenSeadragon({
      element: holder.current as HTMLElement,
      drawer: "canvas",
      showNavigationControl: false,
      animationTime: 0.35,
      maxZoomPixelRatio: 5,
      minZoomImageRatio: 0.8,
      visibilityRatio: 0.9,
      immediateRender: true,
      // Some connections stay free for saving.
      imageLoaderLimit: 4,
      gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: false },
    });
    viewer.current = made;
    made.canvas.setAttribute("role", "application");
    made.canvas.setAttribute("aria-label", "The scan. Arrows move it, plus and minus zoom.");
    made.addHandler("update-viewport", () => repaint());
    made.addHandler("open", () => reveal(true));
    made.addHandler("canvas-key", (event) => {
      const { key, altKey, ctrlKey, metaKey } = event.originalEvent as KeyboardEvent;
      event.preventDefaultAction = !OWN_KEYS.test(key) || altKey || ctrlKey || metaKey;
    });
    made.addHandler("canvas-press", (event) =>
      point("press", event.position, event.originalEvent as MouseEvent),
    );
    made.addHandler("canvas-drag", (event) => {
      event.preventDefaultAction = point("drag", event.position, event.originalEvent as MouseEvent);
    });
    made.addHandler("canvas-release", (event) =>
      point("release", event.position, event.originalEvent as MouseEvent),
    );
    made.addHandler(
      "canvas-click",
      (event) => event.quick && point("click", event.position, event.originalEvent as MouseEvent),
    );
    made.addHandler("canvas-double-click", (event) =>
      point("double-click", event.position, event.originalEvent as MouseEvent),
    );
    made.canvas.addEventListener("pointermove", (event) => {
      if (!event.buttons) point("move", new OpenSeadragon.Point(event.offsetX, event.offsetY), event);
    });
    return () => made.destroy();
  }, []);

  useEffect(() => {
    const tiles = address(project, "pages", id, "tiles");
    const getTileUrl = (level: number, x: number, y: number) =>
      `${tiles}/${level}/${x}/${y}?v=${page.picture}`;
    // Below this level the whole scan is less than a tile.
    const minLevel = Math.min(Math.log2(TILE), Math.ceil(Math.log2(Math.max(width, height))));
    viewer.current?.viewport.setRotation(turn, true);
    if (page.picture)
      viewer.current?.open({ tileSource: { width, height, tileSize: TILE, minLevel, getTileUrl } });
    else viewer.current?.close();
  }, [project, id, width, height, turn, page.picture]);

  useEffect(() => reveal(), [`${focus}`]);
  useEffect(() => repaint());

  const zoom = (factor: number) => viewer.current?.viewport.zoomBy(factor).applyConstraints();
  return (
    <div className="viewer" style={{ cursor }}>
      <div ref={holder} />
      <canvas ref={overlay} />
      {!page.picture && <p className="notice error">The scan is missing from the project's folder.</p>}
      <div className="zoom">
        <IconButton label="Zoom in" onClick={() => zoom(1.6)}>
          <ZoomIn />
        </IconButton>
        <IconButton label="Zoom out" onClick={() => zoom(1 / 1.6)}>
          <ZoomOut />
        </IconButton>
        <IconButton label="Show the whole page" onClick={() => viewer.current?.viewport.goHome()}>
          <Maximize />
        </IconButton>
      </div>
    </div>
  );
}
