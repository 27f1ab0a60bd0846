import { useMemo, useState } from "react";
import { useProjectView } from "../api/queries";
import type { Line, Page, Point, Region } from "../api/types";
import { Confirm } from "../parts/Dialog";
import { useShortcuts } from "../parts/parts";
import { counted } from "../parts/wording";
import type { Painter } from "../viewer/painter";
import { crosses, shapeAt } from "../viewer/shapes";
import { type Pointer, Viewer } from "../viewer/Viewer";
import { Reshaping, Sketch } from "./gestures";
import { LayoutTools, type Level, type Tool } from "./LayoutTools";
import { OrderPanel } from "./OrderPanel";
import { colourOf, nameOf } from "./regionTypes";
import { useLayoutEdits } from "./useLayoutEdits";

const HINTS: Record<Tool, string> = {
  select:
    "Click to select, with Shift for several. Drag a corner or an edge; double-click to add or drop a corner.",
  draw: "Drag a rectangle, or click the corners and finish with a double click.",
  redraw: "Draw the new outline: drag a rectangle, or click the corners and finish with a double click.",
  cut: "Drag a stroke through what is to be split, or click along it and finish with a double click.",
};
const SELECTED = "#0b57d0";

const shapesOf = (page: Page, level: Level): (Region | Line)[] =>
  level === "lines" ? page.regions.flatMap(({ lines }) => lines) : page.regions;

export function LayoutEditor({ page }: { page: Page }) {
  const types = useProjectView().data?.region_types ?? [];
  const { edit, undo, redo, pending } = useLayoutEdits(page);
  const [level, setLevel] = useState<Level>("regions");
  const [{ tool, sketch }, setDrawing] = useState<{ tool: Tool; sketch?: Sketch }>({ tool: "select" });
  const [marked, setMarked] = useState<string[]>([]);
  const [lastRegion, setLastRegion] = useState<string>();
  const [newType, setNewType] = useState("paragraph");
  const [isAsking, setAsking] = useState(false);

  const shapes = shapesOf(page, level);
  const selected = shapes.filter(({ id }) => marked.includes(id));
  const ids = selected.map(({ id }) => id);
  const only = selected.length === 1 ? selected[0] : undefined;
  const outline = only?.outline;
  const reshaping = useMemo(() => outline && new Reshaping(outline), [outline]);
  const holds = (region: Region) => [region, ...region.lines].some(({ id }) => ids.includes(id));
  const region = page.regions.find(holds) ?? page.regions.find(({ id }) => id === lastRegion);
  const isChosen = (...names: (string | null)[]) => names.some((name) => name && ids.includes(name));
  const corrected = page.regions.flatMap(({ id, parent, lines }) =>
    lines.filter((line) => line.revision && isChosen(line.id, id, parent)),
  );

  const setTool = (tool: Tool) =>
    setDrawing({ tool, sketch: tool === "select" ? undefined : new Sketch(tool === "cut") });
  const select = (id: string | undefined, isAdding: boolean) =>
    setMarked(
      !id ? [] : !isAdding ? [id] : ids.includes(id) ? ids.filter((own) => own !== id) : [...ids, id],
    );
  const selectNew = (edited: Page) => {
    const known = new Set(shapes.map(({ id }) => id));
    const fresh = shapesOf(edited, level).find(({ id }) => !known.has(id));
    if (fresh) setMarked([fresh.id]);
  };
  const remove = () => edit({ action: "delete", ids });

  const finish = (points: Point[] | undefined) => {
    if (!points) return;
    if (tool === "cut") {
      const crossed = shapes.filter((own) => crosses(points, own.outline)).map(({ id }) => id);
      const chosen = crossed.filter((id) => ids.includes(id));
      edit({ action: "split", ids: chosen.length ? chosen : crossed, stroke: points });
    } else if (tool !== "draw") {
      if (only)
        edit({ action: "reshape", id: only.id, outline: points }, level === "lines" ? selectNew : undefined);
    } else if (level === "lines") edit({ action: "draw line", outline: points }, selectNew);
    else edit({ action: "draw region", outline: points, type: newType }, selectNew);
    setTool("select");
  };

  const onPointer = (pointer: Pointer) => {
    if (pending) return false;
    finish((sketch ?? reshaping)?.follow(pointer));
    if (!sketch && pointer.type === "click") {
      select(shapeAt(shapes, pointer.point, pointer.reach)?.id, pointer.isAdding);
    }
    return Boolean(sketch || reshaping?.isHolding || pointer.type === "double-click");
  };

  const paint = (painter: Painter) => {
    const isOnLines = level === "lines";
    for (const own of page.regions) {
      const colour = colourOf(own.type);
      const outlines = own.lines.map((line) => line.outline);
      painter.shapes(outlines, { stroke: isOnLines ? colour : `${colour}60` });
      painter.shapes(
        [own.outline],
        isOnLines ? { stroke: `${colour}60` } : { stroke: colour, fill: `${colour}14`, width: 1.5 },
      );
    }
    const outlines = selected.map((own) => own.outline);
    painter.shapes(outlines, { stroke: SELECTED, fill: `${SELECTED}22`, width: 2 });
    const numbered = isOnLines
      ? (region?.lines ?? [])
      : page.regions.filter(({ type }) => type !== "separator");
    numbered.forEach((own, place) => {
      painter.label(own.outline, `${place + 1}`, colourOf("type" in own ? own.type : (region?.type ?? "")));
    });
    if (pending && "outline" in pending) painter.shapes([pending.outline], { stroke: SELECTED, width: 2 });
    else (sketch ?? reshaping)?.paint(painter);
  };

  useShortcuts({
    Escape: () => (sketch ? setTool("select") : setMarked([])),
    Enter: () => Boolean(sketch?.isBegun) && finish(sketch?.finish()),
  });

  const shownType = tool !== "draw" && selected[0] && "type" in selected[0] ? selected[0].type : undefined;
  const type = (pending?.action === "retype" ? pending.type : shownType) ?? newType;
  return (
    <>
      <LayoutTools
        tool={tool}
        level={level}
        canRedraw={only !== undefined}
        onTool={setTool}
        onLevel={(next) => {
          setLastRegion(region?.id);
          setLevel(next);
          setTool(tool === "redraw" ? "select" : tool);
        }}
        actions={{
          undo,
          redo,
          merge: ids.length > 1 ? () => edit({ action: "merge", ids }, selectNew) : undefined,
          splitBefore:
            only && level === "lines" ? () => edit({ action: "split before line", id: only.id }) : undefined,
          remove: ids.length ? () => (corrected.length ? setAsking(true) : remove()) : undefined,
        }}
      >
        <label className="check">
          {shownType ? "Type" : "Type to draw"}
          <select
            value={type}
            onChange={({ target }) =>
              shownType ? edit({ action: "retype", ids, type: target.value }) : setNewType(target.value)
            }
          >
            {[...new Set([...types, type])].map((own) => (
              <option key={own} value={own} disabled={!types.includes(own)}>
                {nameOf(own)}
              </option>
            ))}
          </select>
        </label>
      </LayoutTools>
      <div className="split layout" aria-busy={pending !== undefined}>
        <div className="column">
          <Viewer
            page={page}
            paint={paint}
            onPointer={onPointer}
            focus={outline}
            cursor={sketch && "crosshair"}
          />
          <p className="hint">{pending ? "Reading what has changed…" : HINTS[tool]}</p>
        </div>
        <OrderPanel
          page={page}
          level={level}
          region={region}
          selected={ids}
          pending={pending}
          onSelect={select}
          onRegion={(id) => {
            setLastRegion(id);
            setMarked([]);
          }}
          onMove={(id, before) => edit({ action: "reorder", id, before })}
        />
      </div>
      {isAsking && (
        <Confirm
          title={`Delete ${counted(corrected.length, "corrected line")}?`}
          action="Delete"
          onConfirm={remove}
          onClose={() => setAsking(false)}
        >
          Undo, or the page's History, can bring the text back.
        </Confirm>
      )}
    </>
  );
}
