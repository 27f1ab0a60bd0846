import { type KeyboardEvent, useState } from "react";
import type { Key } from "./keys";

/** One stop for Tab: the arrows move among its keys. */
export function Keyboard({ rows, onKey }: { rows: Key[][]; onKey?: (text: string) => void }) {
  const [current, setCurrent] = useState(0);
  const keys = rows.flatMap((row, number) =>
    row.map((key, place) => ({ ...key, number, isFirst: place === 0 })),
  );
  const move = (event: KeyboardEvent<HTMLElement>) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    event.currentTarget.querySelectorAll("button")[(current + step + keys.length) % keys.length]?.focus();
  };
  return (
    <div className="keyboard" role="toolbar" aria-label="Historical letters" onKeyDown={move}>
      {keys.map(({ label, text, shortcut, number, isFirst }, place) => (
        <button
          key={`${number} ${label} ${shortcut}`}
          type="button"
          className={isFirst ? "ink first" : "ink"}
          title={shortcut && `Type \\${shortcut}`}
          tabIndex={place === Math.min(current, keys.length - 1) ? 0 : -1}
          onFocus={() => setCurrent(place)}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onKey?.(text)}
        >
          {label}
          {shortcut && <small aria-hidden>{shortcut}</small>}
        </button>
      ))}
    </div>
  );
}
