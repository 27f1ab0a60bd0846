import { Check } from "lucide-react";
import { outbox, type Unsaved, unsaved } from "../api/outbox";
import { sentence } from "../parts/messages";
import { counted } from "../parts/wording";

export function SaveState() {
  const entries = Object.values(unsaved.useValue((all) => all));
  const state = entries.some(({ trouble }) => trouble) ? "Not saved" : entries.length ? "Saving…" : "Saved";
  return (
    <span className="save-state" data-state={state}>
      {state === "Saved" && <Check />}
      {state}
    </span>
  );
}

/** Shown on every screen, as the line in question may be far away by now. */
export function SaveTroubles() {
  const entries = Object.entries(unsaved.useValue((all) => all));
  const waiting = entries.flatMap(([, { trouble }]) =>
    trouble?.kind === "no answer" ? [trouble.message] : [],
  );
  return (
    <div role="alert" className="troubles">
      {waiting[0] && (
        <p className="notice error">
          {sentence(waiting[0])} {counted(waiting.length, "line")} will be saved as soon as that can be done.
          Keep this tab open.
        </p>
      )}
      {entries.map(([key, entry]) => (
        <Trouble key={key} name={key} entry={entry} />
      ))}
    </div>
  );
}

function Trouble({ name, entry: { trouble, line, text } }: { name: string; entry: Unsaved }) {
  if (!trouble || trouble.kind === "no answer") return null;
  const theirs = trouble.kind === "conflict" ? trouble.theirs : null;
  const cause =
    trouble.kind === "conflict"
      ? `Somebody else has ${theirs ? "changed" : "removed"} it.`
      : sentence(trouble.message);
  return (
    <div className="notice error conflict">
      <p>
        <strong>A line of {line.page_name} is not saved.</strong> {cause}
      </p>
      <p>
        <span className="ink" dir="auto">
          {text ?? line.machine_text}
        </span>
        <button type="button" onClick={() => (theirs ? outbox.insist(name, theirs) : outbox.giveUp(name))}>
          {theirs ? "Keep mine" : "Give it up"}
        </button>
      </p>
      {theirs && (
        <p>
          <span className="ink" dir="auto">
            {theirs.text}
          </span>
          <button type="button" onClick={() => outbox.giveUp(name)}>
            Take theirs
          </button>
        </p>
      )}
    </div>
  );
}
