/** What the pointer draws on the scan: new outlines, cuts, and changes to the selected outline. */

import type { Outline, Point } from "../api/types";
import type { Painter } from "../viewer/painter";
import { distance, distanceToEdge, edgesOf, pointsOf } from "../viewer/shapes";
import type { Pointer } from "../viewer/Viewer";

const INK = "#0b57d0";

/** Dragging gives a rectangle or a straight stroke, and clicking one with corners. */
export class Sketch {
  private corners: Point[] = [];
  private pressed?: Point;
  private dragged?: Point[];
  private pointer?: Point;
  private hasJustDragged = false;
  private readonly isStroke: boolean;

  constructor(isStroke: boolean) {
    this.isStroke = isStroke;
  }

  /** The drawing, once it is finished. */
  follow({ type, point, reach }: Pointer): Point[] | undefined {
    this.pointer = point;
    const [first, last] = [this.corners[0], this.corners.at(-1)];
    if (type === "press") {
      this.pressed = point;
      this.hasJustDragged = false;
    } else if (type === "drag" && this.pressed && !first && distance(point, this.pressed) > reach) {
      const [[left, top], [right, bottom]] = [this.pressed, point];
      this.dragged = this.isStroke
        ? [this.pressed, point]
        : [this.pressed, [right, top], point, [left, bottom]];
    } else if (type === "release" && this.dragged) {
      const drawn = this.dragged;
      this.dragged = undefined;
      this.hasJustDragged = true;
      return drawn;
    } else if (type === "release" && !this.hasJustDragged) {
      const isBack = [first, last].some((corner) => corner && distance(corner, point) < reach);
      if (isBack) return this.finish();
      this.corners.push(point);
    }
  }

  finish(): Point[] | undefined {
    return this.corners.length >= (this.isStroke ? 2 : 3) ? this.corners.splice(0) : undefined;
  }

  get isBegun(): boolean {
    return this.corners.length > 0;
  }

  paint(painter: Painter): void {
    const points = this.dragged ?? (this.isBegun && this.pointer ? [...this.corners, this.pointer] : []);
    const fill = this.isStroke ? undefined : `${INK}20`;
    if (points.length) painter.shapes([points], { stroke: INK, fill, width: 2, isOpen: this.isStroke });
    painter.handles(this.corners, INK);
  }
}

/** Dragging moves a corner or an edge. A double click adds a corner, or takes one away. */
export class Reshaping {
  private held?: { places: number[]; from: Point };
  private moved?: Point[];
  private readonly points: Point[];

  constructor(outline: Outline) {
    this.points = [...pointsOf(outline)];
  }

  get isHolding(): boolean {
    return this.held !== undefined;
  }

  /** The new outline, once there is one. */
  follow({ type, point, reach }: Pointer): Point[] | undefined {
    const { points, held } = this;
    const gaps = points.map((corner) => distance(corner, point));
    const corner = Math.min(...gaps) < reach ? gaps.indexOf(Math.min(...gaps)) : -1;
    const edge = edgesOf(points).findIndex((own) => distanceToEdge(point, own) < 0.7 * reach);
    if (type === "press" && Math.max(corner, edge) >= 0) {
      this.held = { places: corner >= 0 ? [corner] : [edge, (edge + 1) % points.length], from: point };
    } else if (type === "drag" && held && (this.moved || distance(point, held.from) > reach / 2)) {
      const [across, down] = [point[0] - held.from[0], point[1] - held.from[1]];
      this.moved = points.map(([x, y], place) =>
        held.places.includes(place) ? [x + across, y + down] : [x, y],
      );
    } else if (type === "release") {
      const { moved } = this;
      this.held = this.moved = undefined;
      return moved;
    } else if (type === "double-click" && corner >= 0) {
      return points.length > 3 ? points.toSpliced(corner, 1) : undefined;
    } else if (type === "double-click" && edge >= 0) {
      // It changes no area, so it waits here until it is moved.
      this.points.splice(edge + 1, 0, point);
    }
  }

  paint(painter: Painter): void {
    if (this.moved) painter.shapes([this.moved], { stroke: INK, width: 2 });
    painter.handles(this.moved ?? this.points, INK);
  }
}
