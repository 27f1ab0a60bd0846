import type { KeyboardEvent } from "react";

interface Props {
  text: string;
  label: string;
  isRightToLeft: boolean;
  /** One for each word, or none at all. */
  labels: (string | null)[];
  styles: string[];
  /** The style that a click gives. */
  brush: string;
  onLabel: (labels: (string | null)[]) => void;
}

/** The words as buttons. Once one is labelled, those without a label count as ordinary text. */
export function LineStyles({ text, label, isRightToLeft, labels, styles, brush, onLabel }: Props) {
  const words = text.split(" ").filter(Boolean);
  const give = (style: string, place?: number) =>
    onLabel(
      words.map((_, own) =>
        place === undefined || own === place ? style : (labels[own] ?? styles[0] ?? null),
      ),
    );

  const onKeyDown = (event: KeyboardEvent<HTMLButtonElement>, place: number) => {
    const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1];
    const style = digit && !event.ctrlKey && !event.metaKey ? styles[Number(digit) - 1] : undefined;
    const step = style ? 1 : { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    if (style) give(style, event.altKey ? undefined : place);
    const isMirrored = !style && event.currentTarget.matches(":dir(rtl)");
    event.currentTarget.parentElement
      ?.querySelectorAll("button")
      [place + (isMirrored ? -step : step)]?.focus();
  };

  return (
    <fieldset className="line-styles ink" aria-label={label} dir={isRightToLeft ? "rtl" : "auto"}>
      {words.map((word, place) => (
        <button
          key={place}
          type="button"
          tabIndex={place ? -1 : 0}
          data-style={styles.indexOf(labels[place] ?? "") + 1}
          title={labels[place] ?? "No style yet"}
          onClick={(event) => give(brush, event.altKey ? undefined : place)}
          onKeyDown={(event) => onKeyDown(event, place)}
        >
          {word}
          {labels[place] && <small>{styles.indexOf(labels[place]) + 1 || labels[place]}</small>}
        </button>
      ))}
    </fieldset>
  );
}
