import type { Outline, Point } from "../api/types";
import { type Box, boxOf, overlaps, pointsOf } from "./shapes";

export interface Look {
  stroke?: string;
  fill?: string;
  /** In pixels of the screen. */
  width?: number;
  isOpen?: boolean;
}

/** Draws on the scan in its own pixels, with strokes and labels that keep their size on the screen. */
export class Painter {
  private readonly context: CanvasRenderingContext2D;
  private readonly toScreen: DOMMatrix;
  private readonly seen: Box;
  /** Pixels of the screen for one of the scan. */
  readonly scale: number;

  constructor(context: CanvasRenderingContext2D, toScreen: DOMMatrix, width: number, height: number) {
    const back = toScreen.inverse();
    const corners = [0, width].flatMap((x) => [0, height].map((y) => back.transformPoint({ x, y })));
    this.context = context;
    this.toScreen = toScreen;
    this.seen = boxOf(corners.map(({ x, y }) => [x, y]));
    this.scale = Math.hypot(toScreen.a, toScreen.b);
  }

  shapes(outlines: Outline[], { stroke, fill, width = 1, isOpen }: Look): void {
    const { context } = this;
    const { a, b, c, d, e, f } = this.toScreen;
    context.lineWidth = width;
    context.strokeStyle = stroke ?? "";
    context.fillStyle = fill ?? "";
    for (const outline of outlines) {
      if (!overlaps(boxOf(outline), this.seen)) continue;
      context.beginPath();
      for (const [x, y] of pointsOf(outline)) context.lineTo(a * x + c * y + e, b * x + d * y + f);
      if (!isOpen) context.closePath();
      if (fill) context.fill();
      if (stroke) context.stroke();
    }
  }

  handles(points: Point[], colour: string): void {
    const { context } = this;
    context.lineWidth = 1.5;
    context.strokeStyle = colour;
    context.fillStyle = "white";
    for (const [x, y] of points) {
      const place = this.toScreen.transformPoint({ x, y });
      context.fillRect(place.x - 3, place.y - 3, 6, 6);
      context.strokeRect(place.x - 3, place.y - 3, 6, 6);
    }
  }

  /** To the left of the outline as it shows: at its top or, for one as low as a line, its middle. */
  label(outline: Outline, text: string, colour: string): void {
    const { context } = this;
    const box = boxOf(outline);
    if (!overlaps(box, this.seen)) return;
    const one = this.toScreen.transformPoint({ x: box.left, y: box.top });
    const other = this.toScreen.transformPoint({ x: box.right, y: box.bottom });
    const height = Math.abs(other.y - one.y);
    const [x, y] = [Math.min(one.x, other.x), Math.min(one.y, other.y) + (height < 80 ? height / 2 - 8 : 0)];
    context.font = "600 11px system-ui, sans-serif";
    const width = context.measureText(text).width + 8;
    context.fillStyle = colour;
    context.fillRect(x - width, y, width, 16);
    context.fillStyle = "white";
    context.fillText(text, x - width + 4, y + 12);
  }
}
