import { useState } from "react";
import { useChangeSettings, useProjectView, useSession } from "../api/queries";
import type { SettingsChange } from "../api/types";
import { Keyboard } from "../correction/Keyboard";
import { parseKeyboard } from "../correction/keys";
import { tell } from "../parts/messages";
import { Title, Waiting } from "../parts/parts";
import { counted } from "../parts/wording";

const FIELDS = [
  ["title", "Title"],
  ["author", "Author"],
  ["date", "Date"],
  ["language", "Language, as a code such as de or la"],
] as const;
const MODELS = [
  ["model", "recognition", "Read with", "The shipped model"],
  ["typography", "typography", "Label styles with", "No model"],
  ["corrector", "correction", "Propose corrections with", "What my corrections teach"],
] as const;

export function Settings() {
  const { data: view, error } = useProjectView();
  const version = useSession().data?.version;
  const change = useChangeSettings();
  // Only what was changed here is sent, so that nobody else's change is undone.
  const [changed, setChanged] = useState<SettingsChange>({});
  if (!view) return <Waiting error={error} />;
  const settings = { ...view.settings, ...changed };
  const field = (name: Exclude<keyof SettingsChange, "styles">) => ({
    value: settings[name] ?? "",
    onChange: ({ target }: { target: { value: string } }) => setChanged({ ...changed, [name]: target.value }),
  });
  return (
    <form
      className="screen"
      onSubmit={(event) => {
        event.preventDefault();
        const onSuccess = () => {
          setChanged({});
          tell("The settings are saved.");
        };
        change.mutate({ ...changed, styles: changed.styles?.filter((style) => style.trim()) }, { onSuccess });
      }}
    >
      <div className="row">
        <Title>Settings</Title>
        <span className="quiet">
          Reglet {version} · <a href="/static/licences.md">Licences</a>
        </span>
        <button type="submit" className="primary last" disabled={!Object.keys(changed).length}>
          Save the settings
        </button>
      </div>
      <div className="columns narrow-first">
        <section className="panel stack">
          <h2>The book</h2>
          {FIELDS.map(([name, label]) => (
            <label key={name}>
              {label}
              <input dir="auto" maxLength={500} {...field(name)} />
            </label>
          ))}
          <h2>Models</h2>
          {MODELS.map(([name, task, label, usual]) => (
            <label key={name}>
              {label}
              <select {...field(name)}>
                <option value="">{usual}</option>
                {view.models
                  .filter((model) => model.task === task)
                  .map((model) => (
                    <option key={model.name} value={model.name}>
                      {model.name}
                      {model.lines !== null && ` (${counted(model.lines, "line")})`}
                    </option>
                  ))}
              </select>
            </label>
          ))}
        </section>
        <section className="panel stack">
          <h2>Keyboard</h2>
          <label>
            Keys, with spaces between. With ſ=s, typing \s gives ſ too. ◌ carries an accent.
            <textarea className="ink" rows={6} spellCheck={false} maxLength={5000} {...field("keyboard")} />
          </label>
          <Keyboard rows={parseKeyboard(settings.keyboard ?? "")} />
          <button type="button" onClick={() => setChanged({ ...changed, keyboard: view.usual_keyboard })}>
            Back to the usual keys
          </button>
          <h2>Styles</h2>
          <label>
            One a line, that of ordinary text first: a typeface, and any of bold, italic, small-caps and
            letter-spaced.
            <textarea
              rows={5}
              spellCheck={false}
              value={settings.styles?.join("\n")}
              onChange={({ target }) => setChanged({ ...changed, styles: target.value.split("\n") })}
            />
          </label>
        </section>
      </div>
    </form>
  );
}
