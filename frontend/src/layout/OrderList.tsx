import {
  closestCenter,
  DndContext,
  KeyboardSensor,
  PointerSensor,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import {
  SortableContext,
  sortableKeyboardCoordinates,
  useSortable,
  verticalListSortingStrategy,
} from "@dnd-kit/sortable";
import { CSS } from "@dnd-kit/utilities";
import { GripVertical } from "lucide-react";
import { useEffect, useRef } from "react";

export interface Item {
  id: string;
  kind?: string;
  colour: string;
  text: string;
  isNested?: boolean;
}

interface Props {
  items: Item[];
  selected: string[];
  onSelect: (id: string, isAdding: boolean) => void;
  onMove: (id: string, place: number) => void;
}

export function OrderList({ items, selected, onSelect, onMove }: Props) {
  const sensors = useSensors(
    useSensor(PointerSensor, { activationConstraint: { distance: 3 } }),
    useSensor(KeyboardSensor, { coordinateGetter: sortableKeyboardCoordinates }),
  );
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={closestCenter}
      onDragEnd={({ active, over }) => {
        const place = items.findIndex(({ id }) => id === over?.id);
        if (place >= 0 && over?.id !== active.id) onMove(`${active.id}`, place);
      }}
    >
      <SortableContext items={items} strategy={verticalListSortingStrategy}>
        <ol className="order">
          {items.map((item, place) => (
            <Row
              key={item.id}
              item={item}
              number={place + 1}
              isSelected={selected.includes(item.id)}
              onSelect={onSelect}
            />
          ))}
        </ol>
      </SortableContext>
    </DndContext>
  );
}

function Row({
  item,
  number,
  isSelected,
  onSelect,
}: Pick<Props, "onSelect"> & { item: Item; number: number; isSelected: boolean }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id: item.id });
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isSelected) button.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);
  return (
    <li
      ref={setNodeRef}
      className={item.isNested ? "nested" : undefined}
      style={{ transform: CSS.Translate.toString(transform), transition }}
    >
      <button
        ref={button}
        type="button"
        className="item"
        aria-pressed={isSelected}
        onClick={(event) => onSelect(item.id, event.shiftKey || event.ctrlKey || event.metaKey)}
      >
        <span className="number" style={{ background: item.colour }}>
          {number}
        </span>
        <span className="what">
          {item.kind && <small>{item.kind}</small>}
          <span className="ink" dir="auto">
            {item.text}
          </span>
        </span>
      </button>
      <button
        type="button"
        className="bare grip"
        aria-label={`Move number ${number}`}
        {...attributes}
        {...listeners}
      >
        <GripVertical />
      </button>
    </li>
  );
}
