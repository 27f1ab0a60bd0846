import type { Doubt } from "../api/types";

export interface Mark extends Doubt {
  /** What the machine read there. */
  read: string;
}

export const marksOf = (text: string, doubts: Doubt[]): Mark[] =>
  doubts.map((doubt) => ({ ...doubt, read: text.slice(doubt.start, doubt.end) }));

/** The marks after an edit. One that was typed over has done its work. */
export function followEdit(marks: Mark[], before: string, after: string, caret: number): Mark[] {
  // The caret stands at the edit's end, which settles where a doubled letter was typed.
  let tail = 0;
  while (tail < Math.min(before.length, after.length - caret) && before.at(-1 - tail) === after.at(-1 - tail))
    tail++;
  let head = 0;
  while (head < Math.min(before.length, after.length) - tail && before[head] === after[head]) head++;
  const shift = after.length - before.length;
  return marks.flatMap((mark) => {
    if (mark.end <= head) return [mark];
    return mark.start >= before.length - tail
      ? [{ ...mark, start: mark.start + shift, end: mark.end + shift }]
      : [];
  });
}

/** The marks after one of them was given another of its readings. */
export function followChoice(marks: Mark[], chosen: Mark, reading: string): Mark[] {
  const shift = reading.length - (chosen.end - chosen.start);
  const place = marks.indexOf(chosen);
  return marks.map((mark, own) =>
    own < place ? mark : { ...mark, start: mark.start + (own > place ? shift : 0), end: mark.end + shift },
  );
}

export const readingsOf = (mark: Mark) => [mark.read, ...mark.alternatives];

export function pieces(text: string, marks: Mark[]): { start: number; text: string; isMarked: boolean }[] {
  const edges = [0, ...marks.flatMap(({ start, end }) => [start, end]), text.length];
  return edges
    .slice(1)
    .map((end, place) => ({
      start: edges[place] ?? 0,
      text: text.slice(edges[place], end),
      isMarked: place % 2 === 1,
    }))
    .filter((piece) => piece.text);
}
