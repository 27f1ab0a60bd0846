import { type ReactNode, useMemo, useState } from "react";
import { useSearchParams } from "wouter";
import type { Page } from "../api/types";
import { type Cursor, LineList } from "../correction/LineList";
import type { Painter } from "../viewer/painter";
import { shapeAt } from "../viewer/shapes";
import { type Pointer, Viewer } from "../viewer/Viewer";

export function Text({ page, after }: { page: Page; after: ReactNode }) {
  const asked = useSearchParams()[0].get("line");
  const lines = useMemo(() => page.regions.flatMap((region) => region.lines), [page]);
  const first = Math.max(
    0,
    lines.findIndex(({ id }) => id === asked),
  );
  // A page opens at the line that was asked for. The viewer stays, as it is slow to make.
  const opening = `${page.summary.id} ${asked}`;
  const [state, setState] = useState({ opening, cursor: { place: first, takesFocus: true } });
  if (state.opening !== opening) setState({ opening, cursor: { place: first, takesFocus: true } });
  const setCursor = (cursor: Cursor) => setState({ opening, cursor });
  const active = lines[state.cursor.place];

  const paint = (painter: Painter) => {
    const outlines = (author: string) =>
      lines.filter((line) => line.author === author).map(({ outline }) => outline);
    painter.shapes(outlines("human"), { fill: "#1b6e5326" });
    painter.shapes(outlines("mixed"), { fill: "#e8a00040" });
    if (active) painter.shapes([active.outline], { stroke: "#0b57d0", width: 2 });
  };
  const onPointer = ({ type, point, reach }: Pointer) => {
    const line = type === "click" && shapeAt(lines, point, reach);
    if (line) setCursor({ place: lines.indexOf(line), takesFocus: true });
  };

  return (
    <div className="split text">
      <Viewer
        page={page}
        paint={paint}
        onPointer={onPointer}
        focus={active?.outline}
        zoomsToFocus={lines.length > 120}
      />
      {lines.length ? (
        <LineList key={page.summary.id} lines={lines} cursor={state.cursor} onCursor={setCursor}>
          {after}
        </LineList>
      ) : (
        <p className="empty">
          {page.summary.state === "new"
            ? "This page has not been read yet."
            : "No lines were found. You can draw some under Layout."}
        </p>
      )}
    </div>
  );
}
