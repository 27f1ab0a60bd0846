export const number = (count: number) => count.toLocaleString("en");
export const counted = (count: number, noun: string) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share: number | null | undefined, digits = 1) =>
  share == null ? "–" : `${(100 * share).toFixed(digits)}%`;
export const when = (seconds: number) =>
  new Date(1000 * seconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function fileSize(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ["GB", 1e9] : bytes >= 1e6 ? ["MB", 1e6] : ["kB", 1e3];
  return `${Number((bytes / size).toPrecision(2)) || 0.1} ${unit}`;
}

/** Signs that would show as nothing by themselves. */
export const visible = (text: string) =>
  text
    .replaceAll(" ", "␣")
    .replace(/\p{Co}/gu, "‹$&›")
    .replace(/^\p{M}/u, "◌$&") || "∅";

/** They tell signs apart that look alike, such as a ligature and its letters. */
export const codePoints = (text: string) =>
  Array.from(text, (sign) => `U+${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`).join(
    " ",
  );
