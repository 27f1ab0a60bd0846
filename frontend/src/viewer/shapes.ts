import type { Outline, Point } from "../api/types";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const pointsOf = (outline: Outline) => outline as Point[];

const boxes = new WeakMap<Outline, Box>();

export function boxOf(outline: Outline): Box {
  let box = boxes.get(outline);
  if (!box) {
    const [xs, ys] = [pointsOf(outline).map(([x]) => x), pointsOf(outline).map(([, y]) => y)];
    box = { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
    boxes.set(outline, box);
  }
  return box;
}

export const overlaps = (one: Box, other: Box) =>
  one.left <= other.right && other.left <= one.right && one.top <= other.bottom && other.top <= one.bottom;

export const edgesOf = (points: Point[]) =>
  points.map((point, place): [Point, Point] => [point, points[(place + 1) % points.length] ?? point]);

export function contains(outline: Outline, [x, y]: Point): boolean {
  const crossed = edgesOf(pointsOf(outline)).filter(
    ([[x1, y1], [x2, y2]]) => y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1),
  );
  return crossed.length % 2 === 1;
}

export const distance = ([x1, y1]: Point, [x2, y2]: Point) => Math.hypot(x2 - x1, y2 - y1);

export function distanceToEdge(point: Point, [[x1, y1], [x2, y2]]: [Point, Point]): number {
  const share =
    ((point[0] - x1) * (x2 - x1) + (point[1] - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2 || 1);
  const along = Math.min(1, Math.max(0, share));
  return distance(point, [x1 + along * (x2 - x1), y1 + along * (y2 - y1)]);
}

/** The smallest shape under the point. One as thin as a rule is hit from within `reach` too. */
export function shapeAt<Shape extends { outline: Outline }>(
  shapes: Shape[],
  point: Point,
  reach = 0,
): Shape | undefined {
  const area = ({ outline }: Shape) => {
    const { left, top, right, bottom } = boxOf(outline);
    return (right - left) * (bottom - top);
  };
  const [x, y] = point;
  const around = { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach };
  const near = shapes
    .filter(({ outline }) => overlaps(boxOf(outline), around))
    .sort((a, b) => area(a) - area(b));
  return (
    near.find(({ outline }) => contains(outline, point)) ??
    near.find(({ outline }) =>
      edgesOf(pointsOf(outline)).some((edge) => distanceToEdge(point, edge) <= reach),
    )
  );
}

/** Whether the stroke runs through the outline. */
export function crosses(stroke: Point[], outline: Outline): boolean {
  const side = ([x1, y1]: Point, [x2, y2]: Point, [x, y]: Point) =>
    (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) > 0;
  const meet = ([a, b]: [Point, Point], [c, d]: [Point, Point]) =>
    side(a, b, c) !== side(a, b, d) && side(c, d, a) !== side(c, d, b);
  const pieces = edgesOf(stroke).slice(0, -1);
  return (
    stroke.some((point) => contains(outline, point)) ||
    edgesOf(pointsOf(outline)).some((edge) => pieces.some((piece) => meet(piece, edge)))
  );
}
