import { type KeyboardEvent, useRef, useState } from "react";
import { tidy } from "../api/outbox";
import type { Line } from "../api/types";
import { chord } from "../parts/parts";
import { visible } from "../parts/wording";
import { followChoice, followEdit, type Mark, marksOf, pieces, readingsOf } from "./doubts";
import { expandShortcut, type Key, typeInto } from "./keys";

interface Props {
  line: Line;
  label: string;
  /** What is on its way to the server, if anything. */
  unsavedText: string | undefined;
  keys: Key[];
  isActive: boolean;
  onType: (text: string) => void;
}

const LONGEST_LINE = 2000;

/** A field over a copy of its text, in which the doubtful letters are marked. */
export function LineText({ line, label, unsavedText, keys, isActive, onType }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const choosing = useRef<{ mark: Mark; reading: string }>(undefined);
  const [typed, setTyped] = useState<{ text: string; marks: Mark[] }>();
  const [caret, setCaret] = useState(0);

  // The server trims what it saves, which must not take away a space that has just been typed.
  const saved = unsavedText ?? line.text;
  const isCurrent = typed && tidy(typed.text) === tidy(saved) && (unsavedText !== undefined || line.revision);
  const untouched = { text: saved, marks: saved === line.text ? marksOf(saved, line.doubts) : [] };
  const { text, marks } = isCurrent ? typed : untouched;
  const atCaret = marks.find(({ start }) => start === caret) ?? marks.find(({ end }) => end === caret);

  const change = (next: string, place: number) => {
    const chosen = choosing.current;
    const moved = chosen
      ? followChoice(marks, chosen.mark, chosen.reading)
      : followEdit(marks, text, next, place);
    setTyped({ text: next, marks: moved });
    onType(next);
  };
  const goTo = ({ start, end }: { start: number; end: number }) => {
    field.current?.setSelectionRange(start, end);
    setCaret(start);
  };
  const choose = (mark: Mark, reading: string) => {
    choosing.current = { mark, reading };
    if (field.current) typeInto(field.current, reading, mark.start, mark.end);
    choosing.current = undefined;
    goTo({ start: mark.start, end: mark.start + reading.length });
  };

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    const { selectionStart: from, selectionEnd: to } = event.currentTarget;
    const name = chord(event);
    const next = marks.find(({ start, end }) => start >= from && !(start === from && end === to));
    const previous = marks.findLast(({ start }) => start < from);
    const target = name === "Tab" ? next : name === "Shift+Tab" ? previous : undefined;
    const mark = atCaret ?? next;
    if (target) goTo(target);
    else if (mark && (name === "Alt+ArrowDown" || name === "Alt+ArrowUp")) {
      const readings = readingsOf(mark);
      const place = readings.indexOf(text.slice(mark.start, mark.end)) + (name === "Alt+ArrowUp" ? -1 : 1);
      if (readings.length > 1) choose(mark, readings.at(place % readings.length) ?? mark.read);
    } else return;
    event.preventDefault();
  };

  const direction = line.right_to_left ? "rtl" : "auto";
  return (
    <>
      <div className="line-text ink">
        <div aria-hidden dir={direction}>
          {pieces(text, marks).map((piece) =>
            piece.isMarked ? <mark key={piece.start}>{piece.text}</mark> : piece.text,
          )}
          {"\u200b"}
        </div>
        <textarea
          ref={field}
          rows={1}
          aria-label={label}
          dir={direction}
          value={text}
          maxLength={LONGEST_LINE}
          spellCheck={false}
          autoComplete="off"
          autoCorrect="off"
          autoCapitalize="off"
          onChange={({ target, nativeEvent }) => {
            change(target.value.replaceAll("\n", " "), target.selectionEnd);
            if (/^insert(Composition)?Text$/.test((nativeEvent as InputEvent).inputType)) {
              queueMicrotask(() => expandShortcut(target, keys));
            }
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onKeyDown={onKeyDown}
        />
      </div>
      {isActive && marks.some(({ alternatives }) => alternatives.length) && (
        <div className="alternatives">
          {marks.map((mark) =>
            mark.alternatives.length ? (
              <span key={`${mark.start} ${mark.read}`} className="segments" data-current={mark === atCaret}>
                {readingsOf(mark).map((reading) => (
                  <button
                    key={reading}
                    type="button"
                    className="ink"
                    tabIndex={-1}
                    title={`In “${wordAround(text, mark)}” (Tab, then Alt+↓)`}
                    aria-pressed={reading === text.slice(mark.start, mark.end)}
                    onMouseDown={(event) => event.preventDefault()}
                    onClick={() => choose(mark, reading)}
                  >
                    {visible(reading)}
                  </button>
                ))}
              </span>
            ) : null,
          )}
        </div>
      )}
    </>
  );
}

const wordAround = (text: string, { start }: Mark) =>
  `${text.slice(0, start).split(" ").at(-1)}${text.slice(start).split(" ")[0]}`;
