import { useMutation } from "@tanstack/react-query";
import { Check, History } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { Link } from "wouter";
import { enterLine, lineKey } from "../api/cache";
import { address, answer, api } from "../api/client";
import { outbox, tidy, unsaved } from "../api/outbox";
import { useProject } from "../api/queries";
import type { Line } from "../api/types";
import { chord, Difference, IconButton } from "../parts/parts";
import type { Key } from "./keys";
import { LineHistory } from "./LineHistory";
import { LineStyles } from "./LineStyles";
import { LineText } from "./LineText";

export interface Setting {
  keys: Key[];
  /** While words are being labelled. */
  labelling?: { styles: string[]; brush: string };
  /** For lines from all over the book. */
  showsPage?: boolean;
  showsReading?: boolean;
}

interface Props extends Setting {
  line: Line;
  number: number;
  isActive: boolean;
  onFocus: () => void;
  onMove: (step: number) => void;
}

export const pictureOf = (project: string, line: Line) =>
  `${address(project, "pages", line.page, "lines", line.id, "picture")}?v=${line.picture}`;

export function LineEditor({
  line,
  number,
  isActive,
  keys,
  labelling,
  showsPage,
  showsReading,
  onFocus,
  onMove,
}: Props) {
  const project = useProject();
  const entry = unsaved.useValue((all) => all[lineKey(project, line)]);
  const [showsHistory, setShowsHistory] = useState(false);
  const unsavedText = entry && (entry.text ?? (line.revision ? (line.machine_text ?? "") : line.text));
  const text = unsavedText ?? line.text;
  const proposal = entry ? null : line.proposal;

  const isChecked = entry ? entry.isChecked && entry.text !== null : line.author === "human";
  const save = (text: string | null) => outbox.write(project, line, text, { now: true });
  // An empty line may only be one that has not been read yet.
  const confirm = () => (isChecked || !(text || line.revision) ? outbox.flush() : save(text));
  // Typing and taking it back again does not say that the line is right.
  const [untouched] = useState(line.revision ? undefined : line.text);
  const type = (typed: string) => outbox.write(project, line, typed === untouched ? null : typed);
  const reject = useMutation({
    mutationFn: () => {
      const params = { path: { project, page: line.page, line: line.id } };
      return answer(api.DELETE("/api/projects/{project}/pages/{page}/lines/{line}/proposal", { params }));
    },
    onSuccess: () => enterLine(project, { ...line, proposal: null }),
  }).mutate;

  const onKeyDown = (event: KeyboardEvent) => {
    const isInText = (event.target as Element).matches("textarea, .line-styles button");
    const andOn = (action: () => unknown) => () => {
      action();
      onMove(1);
    };
    const actions: Record<string, (() => unknown) | false> = {
      Enter: isInText && andOn(confirm),
      "Shift+Enter": isInText && (() => onMove(1)),
      ArrowDown: () => onMove(1),
      ArrowUp: () => onMove(-1),
      F8: () => setShowsHistory(true),
      "Alt+Enter": proposal !== null && andOn(() => save(proposal)),
      "Alt+Delete": proposal !== null && andOn(reject),
    };
    const action = !event.nativeEvent.isComposing && actions[chord(event)];
    if (!action) return;
    event.preventDefault();
    action();
  };

  const label = `Line ${number}`;
  const state = entry?.trouble ? "trouble" : entry ? "unsaved" : line.author;
  const tabIndex = isActive ? 0 : -1;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of its fields
    <div className="line" data-state={state} data-active={isActive} onFocus={onFocus} onKeyDown={onKeyDown}>
      <div className="margin">
        <span>{number}</span>
        <IconButton
          label={`${label} is right`}
          keys="Enter"
          className="bare tick"
          tabIndex={-1}
          aria-pressed={state === "human"}
          onClick={confirm}
        >
          <Check />
        </IconButton>
      </div>
      <div className="body">
        <div className="picture" dir={line.right_to_left ? "rtl" : undefined}>
          {line.outline.length > 0 && (
            <img src={pictureOf(project, line)} alt={`${label} as it is printed`} draggable={false} />
          )}
        </div>
        {labelling && text ? (
          <LineStyles
            text={tidy(text)}
            label={label}
            isRightToLeft={line.right_to_left}
            labels={entry?.styles ?? line.styles}
            onLabel={(styles) => outbox.write(project, line, text, { styles, isChecked, now: true })}
            {...labelling}
          />
        ) : (
          <LineText {...{ line, label, unsavedText, keys, isActive }} onType={type} />
        )}
        {state === "mixed" && (
          <p className="remark">This line is still to be checked. If it is right, press Enter.</p>
        )}
        {showsReading && line.machine_text !== null && (
          <p className="remark">
            <Difference before={line.machine_text} after={text} />
          </p>
        )}
        {proposal !== null && (
          <div className="remark proposal row">
            <span className="grow">
              <Difference before={text} after={proposal} />
            </span>
            <button type="button" title="Alt+Enter" tabIndex={tabIndex} onClick={() => save(proposal)}>
              Accept
            </button>
            <button type="button" title="Alt+Delete" tabIndex={tabIndex} onClick={() => reject()}>
              Reject
            </button>
          </div>
        )}
      </div>
      <div className="margin end">
        {showsPage && (
          <Link
            href={`/pages/${line.page}?${new URLSearchParams({ line: line.id })}`}
            tabIndex={tabIndex}
            title={line.page_name}
          >
            <bdi>{line.page_name}</bdi>
          </Link>
        )}
        <IconButton
          label={`History of line ${number}`}
          keys="F8"
          className="bare"
          tabIndex={tabIndex}
          onClick={() => setShowsHistory(true)}
        >
          <History />
        </IconButton>
      </div>
      {showsHistory && <LineHistory line={line} onChoose={save} onClose={() => setShowsHistory(false)} />}
    </div>
  );
}
