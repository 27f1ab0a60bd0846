export interface Key {
  label: string;
  /** Without the dotted circle that carries a combining mark. */
  text: string;
  /** Typed after a backslash, it gives this key. */
  shortcut?: string;
}

export function parseKeyboard(layout: string): Key[][] {
  const keyOf = (entry: string): Key => {
    const [, label = entry, shortcut] = /^(.+?)=(.+)$/u.exec(entry) ?? [];
    return { label, text: label.replace(/◌(?=\p{M})/gu, ""), shortcut };
  };
  return layout
    .split("\n")
    .map((row) => [...new Set(row.split(/\s+/).filter(Boolean))].map(keyOf))
    .filter((row) => row.length);
}

/** Type into the field as the keyboard would, so that the browser's own undo knows of it. */
export function typeInto(
  field: HTMLTextAreaElement,
  text: string,
  start = field.selectionStart,
  end = field.selectionEnd,
) {
  field.focus();
  field.setSelectionRange(start, end);
  // It is deprecated, but has no successor that keeps the undo history.
  if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
}

/** Replace a shortcut that ends at the caret by its key. */
export function expandShortcut(field: HTMLTextAreaElement, keys: Key[]): void {
  const typed = field.value.slice(0, field.selectionStart);
  const key = keys.find(({ shortcut }) => shortcut && typed.endsWith(`\\${shortcut}`));
  if (key?.shortcut) typeInto(field, key.text, typed.length - key.shortcut.length - 1, typed.length);
}
