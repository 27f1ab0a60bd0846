import { capitalised } from "../parts/wording";

const COLOURS: Record<string, string> = {
  paragraph: "#1b6e53",
  heading: "#b3261e",
  marginalia: "#7b3fb3",
  footnote: "#9a5b00",
  "footnote-continued": "#9a5b00",
  caption: "#00697a",
  "drop-capital": "#b0247a",
  picture: "#546e00",
  table: "#3949ab",
  separator: "#5f6368",
  other: "#5f6368",
};
const NAMES: Record<string, string> = {
  header: "Running head",
  marginalia: "Marginal note",
  "catch-word": "Catchword",
};

export const colourOf = (type: string) => COLOURS[type] ?? "#8a4b2d";
export const nameOf = (type: string) => NAMES[type] ?? capitalised(type.replaceAll("-", " "));
