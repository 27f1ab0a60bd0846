import { useHistory } from "../api/queries";
import type { Entry, Line } from "../api/types";
import { Dialog } from "../parts/Dialog";
import { Difference, Waiting } from "../parts/parts";
import { capitalised, when } from "../parts/wording";

interface Props {
  line: Line;
  /** Null is the machine's reading. */
  onChoose: (text: string | null) => void;
  onClose: () => void;
}

export function LineHistory({ line, onChoose, onClose }: Props) {
  const { data, error } = useHistory(line.page, line.id);
  const choose = (text: string | null) => {
    onChoose(text);
    onClose();
  };
  return (
    <Dialog title="History of the line" onClose={onClose}>
      {!data && <Waiting error={error} />}
      <ul className="ruled">
        {data?.entries.map((entry) => (
          <li key={`${entry.time} ${entry.after}`} className="row">
            <Change entry={entry} />
            {entry.after !== null && entry.after !== line.text && (
              <button type="button" onClick={() => choose(entry.after)}>
                Put back
              </button>
            )}
          </li>
        ))}
        <li className="row">
          <div className="grow">
            <p className="quiet">The machine's reading</p>
            <span className="ink" dir="auto">
              {line.revision ? line.machine_text : line.text}
            </span>
          </div>
          {line.revision && (
            <button type="button" onClick={() => choose(null)}>
              Mark as uncorrected
            </button>
          )}
        </li>
      </ul>
    </Dialog>
  );
}

export function Change({ entry: { what, time, user, before, after } }: { entry: Entry }) {
  return (
    <div className="grow">
      <p className="quiet">{[capitalised(what), when(time), user].filter(Boolean).join(" · ")}</p>
      <Difference before={before ?? ""} after={after ?? ""} />
    </div>
  );
}
