import { arrayMove } from "@dnd-kit/sortable";
import type { LayoutEdit, Page, Region } from "../api/types";
import { useShortcuts } from "../parts/parts";
import type { Level } from "./LayoutTools";
import { type Item, OrderList } from "./OrderList";
import { colourOf, nameOf } from "./regionTypes";

interface Props {
  page: Page;
  level: Level;
  /** The one whose lines are listed. */
  region: Region | undefined;
  selected: string[];
  pending: LayoutEdit | undefined;
  onSelect: (id: string, isAdding: boolean) => void;
  onRegion: (id: string) => void;
  onMove: (id: string, before: string | null) => void;
}

export function OrderPanel({ page, level, region, selected, pending, onSelect, onRegion, onMove }: Props) {
  // Rules have no place in the reading order, and are listed only so that the keyboard reaches them.
  const isRule = ({ type }: Region) => Number(type === "separator");
  const regions = page.regions.toSorted((one, other) => isRule(one) - isRule(other));
  const listed = region ?? regions.find(({ lines }) => lines.length);
  let items: Item[] =
    level === "lines"
      ? (listed?.lines.map(({ id, text }) => ({ id, text, colour: colourOf(listed.type) })) ?? [])
      : regions.map(({ id, type, lines, parent }) => ({
          id,
          kind: nameOf(type),
          colour: colourOf(type),
          text: lines[0]?.text ?? "",
          isNested: parent !== null,
        }));
  const placeOf = (id: string | null | undefined) => items.findIndex((item) => item.id === id);
  if (pending?.action === "reorder") {
    const [from, to] = [placeOf(pending.id), pending.before ? placeOf(pending.before) : items.length];
    items = arrayMove(items, from, to > from ? to - 1 : to);
  }

  const move = (id: string, place: number) => {
    const others = items.filter(
      (item) => item.id !== id && !regions.some((own) => own.id === item.id && own.parent === id),
    );
    if (place >= 0 && place < items.length) onMove(id, others[place]?.id ?? null);
  };
  const [only, second] = selected;
  useShortcuts({
    "Alt+ArrowUp": () => only && !second && move(only, placeOf(only) - 1),
    "Alt+ArrowDown": () => only && !second && move(only, placeOf(only) + 1),
  });

  return (
    <section className="column side" aria-label="Reading order">
      <h2>Reading order</h2>
      {level === "lines" && listed && (
        <select aria-label="Region" value={listed.id} onChange={(event) => onRegion(event.target.value)}>
          {regions.map(({ id, type, lines }, place) => (
            <option key={id} value={id} hidden={!lines.length}>
              {place + 1}. {nameOf(type)}
            </option>
          ))}
        </select>
      )}
      {!items.length && <p className="empty">Nothing is here yet. Read the page, or draw on it.</p>}
      <OrderList items={items} selected={selected} onSelect={onSelect} onMove={move} />
    </section>
  );
}
