import { Dialog } from "../parts/Dialog";

const KEYS = {
  Correcting: [
    ["Enter", "The line is right: go to the next"],
    ["↑ ↓", "Go to another line"],
    ["Tab", "Go to the line's next doubtful letter"],
    ["Alt+↓ Alt+↑", "Try that letter's alternatives"],
    ["\\s", "Type ſ; each key on the screen shows its letter"],
    ["Alt+Enter", "Accept the proposed correction"],
    ["Alt+Delete", "Reject it"],
    ["F8", "Show the line's history"],
    ["1…9", "Give a word its style, while styles are shown"],
    ["PgUp PgDn", "Turn the page"],
  ],
  Layout: [
    ["V D R X", "Select, draw, redraw, cut"],
    ["L", "Work on lines or on regions"],
    ["Shift+click", "Select several; in the list, Shift+Enter"],
    ["M", "Merge"],
    ["B", "Begin a new region at the line"],
    ["Delete", "Delete"],
    ["Alt+↑ Alt+↓", "Move in the reading order"],
    ["Ctrl+Z Ctrl+Y", "Undo, redo"],
    ["Enter Esc", "Finish or drop a drawing"],
    ["+ − 0", "Zoom the scan; arrows move it"],
  ],
};

export function Help({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <div className="help">
        {Object.entries(KEYS).map(([name, rows]) => (
          <table key={name}>
            <caption>{name}</caption>
            <tbody>
              {rows.map(([keys = "", action]) => (
                <tr key={keys}>
                  <th scope="row">
                    {keys.split(" ").map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </th>
                  <td>{action}</td>
                </tr>
              ))}
            </tbody>
          </table>
        ))}
      </div>
    </Dialog>
  );
}
