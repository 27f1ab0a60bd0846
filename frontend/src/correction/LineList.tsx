import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { Keyboard as KeyboardIcon, Tags } from "lucide-react";
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useProjectView } from "../api/queries";
import type { Line } from "../api/types";
import { createStore } from "../parts/store";
import { Keyboard } from "./Keyboard";
import { parseKeyboard, typeInto } from "./keys";
import { LineEditor, type Setting } from "./LineEditor";

/** The line that is being worked on. A new value with `takesFocus` moves the caret there. */
export interface Cursor {
  place: number;
  takesFocus: boolean;
}

interface Props extends Pick<Setting, "showsPage" | "showsReading"> {
  lines: Line[];
  cursor: Cursor;
  onCursor: (cursor: Cursor) => void;
  /** What follows the last line. Going on from that line leads to its first button or link. */
  children?: ReactNode;
}

// They last from page to page.
const tools = createStore({ showsKeyboard: true, isLabelling: false, brush: 1 });

export function LineList({ lines, cursor, onCursor, children, ...setting }: Props) {
  const settings = useProjectView().data?.settings;
  const rows = useMemo(() => parseKeyboard(settings?.keyboard ?? ""), [settings?.keyboard]);
  const { showsKeyboard, isLabelling, brush } = tools.useValue((all) => all);
  const scroller = useRef<HTMLDivElement>(null);
  const [active, setActive] = useState<HTMLElement | null>(null);
  const styles = settings?.styles ?? [];
  const place = Math.min(cursor.place, lines.length - 1);

  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => `${lines[index]?.page} ${lines[index]?.id}`,
    estimateSize: () => 97,
    overscan: 2,
    // The line with the caret stays, however far it is scrolled away.
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), place])].sort((a, b) => a - b),
  });

  const focused = useRef<Cursor>(undefined);
  useLayoutEffect(() => {
    if (!cursor.takesFocus || focused.current === cursor || active?.dataset.index !== `${place}`) return;
    focused.current = cursor;
    active.querySelector<HTMLElement>("textarea, .line-styles button")?.focus({ preventScroll: true });
    active.scrollIntoView({ block: "nearest" });
  }, [cursor, active, place]);

  const move = (to: number) => {
    if (to >= lines.length) scroller.current?.querySelector<HTMLElement>(".after :is(a, button)")?.focus();
    else if (to >= 0) onCursor({ place: to, takesFocus: true });
  };
  const type = (text: string) => {
    const field = active?.querySelector("textarea");
    if (field) typeInto(field, text);
  };

  const labelling = isLabelling ? { styles, brush: styles[brush] ?? styles[0] ?? "" } : undefined;
  return (
    <div className="column line-list">
      <div className="lines" ref={scroller}>
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ key, index, start }) => (
            <div
              key={key}
              data-index={index}
              style={{ top: start }}
              ref={(element) => {
                list.measureElement(element);
                if (element && index === place) setActive(element);
              }}
            >
              <LineEditor
                line={lines[index] as Line}
                number={index + 1}
                isActive={index === place}
                keys={rows.flat()}
                labelling={labelling}
                onFocus={() => index !== place && onCursor({ place: index, takesFocus: false })}
                onMove={(step) => move(index + step)}
                {...setting}
              />
            </div>
          ))}
        </div>
        <div className="after">{children}</div>
      </div>
      <div className="line-tools">
        {isLabelling ? (
          <fieldset className="row styles" aria-label="The style that a click gives">
            {styles.map((style, own) => (
              <button
                key={style}
                type="button"
                data-style={own + 1}
                aria-pressed={own === brush}
                onClick={() => tools.set({ ...tools.get(), brush: own })}
              >
                <kbd>{own + 1}</kbd> {style}
              </button>
            ))}
            <span className="quiet">With Alt, the whole line.</span>
          </fieldset>
        ) : showsKeyboard ? (
          <Keyboard rows={rows} onKey={type} />
        ) : (
          <span className="quiet grow">
            Enter: the line is right. Tab: next doubtful letter. Alt+↓: its alternatives.
          </span>
        )}
        <div className="switches">
          <button
            type="button"
            aria-pressed={showsKeyboard && !isLabelling}
            onClick={() =>
              tools.set({ ...tools.get(), showsKeyboard: isLabelling || !showsKeyboard, isLabelling: false })
            }
          >
            <KeyboardIcon /> Letters
          </button>
          <button
            type="button"
            aria-pressed={isLabelling}
            onClick={() => {
              tools.set({ ...tools.get(), isLabelling: !isLabelling });
              move(place);
            }}
          >
            <Tags /> Styles
          </button>
        </div>
      </div>
    </div>
  );
}
