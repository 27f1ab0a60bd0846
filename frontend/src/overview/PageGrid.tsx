import { useVirtualizer } from "@tanstack/react-virtual";
import { useLayoutEffect, useRef, useState } from "react";
import { Link } from "wouter";
import { address } from "../api/client";
import { useProject } from "../api/queries";
import type { PageSummary } from "../api/types";
import { capitalised, percent } from "../parts/wording";

// In pixels.
const CARD_WIDTH = 168;
const ROW_HEIGHT = 272;
// Coming back from a page leads to where one was.
const scrolled = new Map<string, number>();

interface Props {
  pages: PageSummary[];
  selected: Set<string>;
  onSelect: (page: PageSummary, isRange: boolean) => void;
}

export function PageGrid({ pages, selected, onSelect }: Props) {
  const project = useProject();
  const scroller = useRef<HTMLDivElement>(null);
  const [columns, setColumns] = useState(() => Math.max(1, Math.floor((innerWidth - 48) / CARD_WIDTH)));
  const rows = useVirtualizer({
    count: Math.ceil(pages.length / columns),
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: scrolled.get(project),
    overscan: 1,
  });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setColumns(Math.max(1, Math.floor((entry?.contentRect.width ?? 0) / CARD_WIDTH))),
    );
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div
      className="page-grid"
      ref={scroller}
      onScroll={(event) => scrolled.set(project, event.currentTarget.scrollTop)}
    >
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            className="cards"
            style={{ top: start, gridTemplateColumns: `repeat(${columns}, 1fr)` }}
          >
            {pages.slice(index * columns, (index + 1) * columns).map((page) => (
              <Card key={page.id} page={page} isSelected={selected.has(page.name)} onSelect={onSelect} />
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}

function Card({
  page,
  isSelected,
  onSelect,
}: Pick<Props, "onSelect"> & { page: PageSummary; isSelected: boolean }) {
  const project = useProject();
  const [lacksScan, setLacksScan] = useState(false);
  const { accuracy, state } = page;
  const grade = accuracy === null ? "" : accuracy >= 0.945 ? "good" : accuracy >= 0.795 ? "fair" : "poor";
  return (
    <div className="card" data-selected={isSelected} data-state={state}>
      <input
        type="checkbox"
        aria-label={`Select ${page.name}`}
        checked={isSelected}
        onChange={(event) => onSelect(page, (event.nativeEvent as MouseEvent).shiftKey)}
      />
      <Link
        href={`/pages/${page.id}${state === "segmented" ? "/layout" : ""}`}
        title={page.problem ?? page.name}
      >
        <span className="thumbnail">
          {lacksScan && "The scan is missing"}
          <img
            src={address(project, "pages", page.id, "thumbnail")}
            alt=""
            draggable={false}
            hidden={lacksScan}
            onError={() => setLacksScan(true)}
            className={page.turn % 180 ? "sideways" : undefined}
            style={{ rotate: `${page.turn}deg` }}
          />
        </span>
        <span className="name">
          <bdi>{page.name}</bdi>
        </span>
      </Link>
      <div className="row">
        <span className="state">
          {state === "in progress" ? `${page.corrected} of ${page.lines} lines` : capitalised(state)}
        </span>
        {grade && (
          <span className={`grade last ${grade}`} title="Estimated share of words that are right">
            {percent(accuracy, 0)}
          </span>
        )}
      </div>
    </div>
  );
}
