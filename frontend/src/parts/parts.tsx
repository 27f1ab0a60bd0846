import { diffArrays } from "diff";
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent } from "react";
import { sentence } from "./messages";

/** A screen's heading, which names the browser's tab too. */
export function Title({ children, hidden }: { children: string; hidden?: boolean }) {
  useEffect(() => {
    document.title = `${children} · Reglet`;
  }, [children]);
  return <h1 className={hidden ? "unseen" : undefined}>{children}</h1>;
}

/** Stands in for what has not come yet, or cannot. */
export function Waiting({ error }: { error: Error | null }) {
  return error ? (
    <p className="notice error" role="alert">
      {sentence(error.message)}
    </p>
  ) : (
    <p className="loading">Loading…</p>
  );
}

export function Figure({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="figure">
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export function IconButton({
  label,
  keys,
  ...button
}: ComponentProps<"button"> & { label: string; keys?: string }) {
  return <button type="button" aria-label={label} title={keys ? `${label} (${keys})` : label} {...button} />;
}

const segmenter = new Intl.Segmenter();
export const graphemes = (text: string) => Array.from(segmenter.segment(text), ({ segment }) => segment);

export function Difference({ before, after }: { before: string; after: string }) {
  return (
    <span className="ink" dir="auto">
      {diffArrays(graphemes(before), graphemes(after)).map(({ value, added, removed }, place) => {
        const Tag = added ? "ins" : removed ? "del" : "span";
        return <Tag key={place}>{value.join("")}</Tag>;
      })}
    </span>
  );
}

/** A key as shortcuts name it, such as "Ctrl+Shift+z". Command counts as Ctrl. */
export function chord(
  event: Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">,
): string {
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held, event.key.length === 1 ? event.key.toLowerCase() : event.key].filter(Boolean).join("+");
}

/** Shortcuts for a whole screen. An action that returns false leaves the key to the browser. */
export function useShortcuts(actions: Record<string, () => unknown>, worksInFields = false): void {
  const handle = useEffectEvent((event: KeyboardEvent) => {
    const isInField = (event.target as Element).matches(
      "select, textarea, input:not([type=checkbox], [type=radio])",
    );
    const action = actions[chord(event)];
    if (action && !event.defaultPrevented && (worksInFields || !isInField) && action() !== false) {
      event.preventDefault();
    }
  });
  useEffect(() => {
    addEventListener("keydown", handle);
    return () => removeEventListener("keydown", handle);
  }, []);
}
