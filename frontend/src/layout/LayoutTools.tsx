import {
  Combine,
  MousePointer2,
  Redo2,
  Scissors,
  SeparatorHorizontal,
  SquareDashed,
  SquarePen,
  Trash2,
  Undo2,
} from "lucide-react";
import type { ReactNode } from "react";
import { IconButton, useShortcuts } from "../parts/parts";

export type Tool = "select" | "draw" | "redraw" | "cut";
export type Level = "regions" | "lines";
/** An action that is not possible now is undefined. */
export type Actions = Record<
  "merge" | "splitBefore" | "remove" | "undo" | "redo",
  (() => unknown) | undefined
>;

interface Props {
  tool: Tool;
  level: Level;
  canRedraw: boolean;
  actions: Actions;
  onTool: (tool: Tool) => void;
  onLevel: (level: Level) => void;
  children: ReactNode;
}

const TOOLS = [
  ["select", "Select", "v", MousePointer2],
  ["draw", "Draw", "d", SquareDashed],
  ["redraw", "Redraw", "r", SquarePen],
  ["cut", "Cut", "x", Scissors],
] as const;

export function LayoutTools({ tool, level, canRedraw, actions, onTool, onLevel, children }: Props) {
  const run = (name: keyof Actions) => () => actions[name]?.();
  useShortcuts({
    ...Object.fromEntries(
      TOOLS.map(([name, , key]) => [key, () => (name !== "redraw" || canRedraw) && onTool(name)]),
    ),
    l: () => onLevel(level === "lines" ? "regions" : "lines"),
    m: run("merge"),
    b: run("splitBefore"),
    Delete: run("remove"),
    Backspace: run("remove"),
    "Ctrl+z": run("undo"),
    "Ctrl+y": run("redo"),
    "Ctrl+Shift+z": run("redo"),
  });
  // Not `disabled`, which would take the focus from a button that has just done its work.
  const acting = (name: keyof Actions) => ({ "aria-disabled": !actions[name], onClick: run(name) });
  return (
    <div className="toolbar">
      <fieldset className="segments" aria-label="Work on">
        {(["regions", "lines"] as const).map((name) => (
          <button
            key={name}
            type="button"
            title="L"
            aria-pressed={level === name}
            onClick={() => onLevel(name)}
          >
            {name === "lines" ? "Lines" : "Regions"}
          </button>
        ))}
      </fieldset>
      <fieldset className="segments" aria-label="Tool">
        {TOOLS.map(([name, label, key, Icon]) => (
          <button
            key={name}
            type="button"
            title={key.toUpperCase()}
            aria-pressed={tool === name}
            disabled={name === "redraw" && !canRedraw}
            onClick={() => onTool(name)}
          >
            <Icon /> {label}
          </button>
        ))}
      </fieldset>
      <button type="button" title="M" {...acting("merge")}>
        <Combine /> Merge
      </button>
      {level === "lines" ? (
        <button type="button" title="B" {...acting("splitBefore")}>
          <SeparatorHorizontal /> Begin a region here
        </button>
      ) : (
        children
      )}
      <IconButton label="Delete" {...acting("remove")}>
        <Trash2 />
      </IconButton>
      <IconButton label="Undo" keys="Ctrl+Z" className="last" {...acting("undo")}>
        <Undo2 />
      </IconButton>
      <IconButton label="Redo" keys="Ctrl+Y" {...acting("redo")}>
        <Redo2 />
      </IconButton>
    </div>
  );
}
