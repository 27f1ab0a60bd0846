// The list of pages and the view of one page. Only what is on screen becomes elements.
"use strict";

const ROWS_AT_ONCE = 25;
const COLOURS = 6;
const SVG_TAGS = new Set(["svg", "g", "image", "polygon", "rect", "title"]);
const readData = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");
const data = readData("data");
data.pages.forEach((page, rank) => { page.rank = rank; });

function make(name, attributes = {}, children = []) {
  const element = SVG_TAGS.has(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value !== false) element.setAttribute(key, value);
  }
  for (const child of [children].flat()) element.append(child);
  return element;
}

const percent = (rate) => (rate === null ? "–" : (100 * rate).toFixed(2));
const number = (count) => count.toLocaleString("en");
const button = (text, onclick, attributes = {}) => make("button", { type: "button", onclick, ...attributes }, text);

function choice(title, options, state, key) {
  const onchange = (event) => { state[key] = options[event.target.selectedIndex][0]; showPage(); };
  const entries = options.map(([value, text]) => make("option", { selected: value === state[key] }, text));
  return make("select", { "aria-label": title, onchange }, entries);
}

const several = data.workflows.length > 1;
const swatch = (index) => make("i", { class: `swatch series${index % COLOURS}`, title: data.workflows[index] });
const legendEntry = (name, index) => make("span", {}, [swatch(index), name]);
const columns = [
  { title: "Page", key: (page) => page.name, direction: 1 },
  { title: "Words", key: (page) => page.words, direction: -1, cell: (page) => number(page.words) },
  ...data.columns.flatMap(({ title, lowerIsBetter }, column) => data.workflows.map((workflow, index) => ({
    title,
    workflow: several ? index : null,
    key: (page) => page.figures[index][column] ?? Infinity,
    direction: lowerIsBetter ? -1 : 1,
    cell: (page) => (page.missing[index] && column === 0
      ? make("span", { class: "missing" }, "no result")
      : percent(page.figures[index][column])),
  }))),
];

const list = { pages: data.pages, start: 0, column: null, direction: 0 };
const search = make("input", {
  type: "search", placeholder: "Find a page or group", "aria-label": "Find a page or group", oninput: () => select(),
});
const status = make("span", { class: "note", role: "status" });
const turn = (step) => () => { list.start += step * ROWS_AT_ONCE; showList(); };
const [earlier, later] = [button("Previous", turn(-1)), button("Next", turn(1))];
const headers = columns.map((column) => {
  const title = Number.isInteger(column.workflow) ? [`${column.title} `, swatch(column.workflow)] : column.title;
  return make("th", { scope: "col" }, button(title, () => sortBy(column), { class: "link" }));
});
const rows = make("tbody");

function sortBy(column) {
  list.direction = list.column === column ? -list.direction : column.direction;
  list.column = column;
  headers.forEach((header, index) => header.setAttribute(
    "aria-sort", columns[index] !== column ? "none" : list.direction > 0 ? "ascending" : "descending"));
  select();
}

function select() {
  const wanted = search.value.normalize().trim().toLowerCase();
  list.pages = data.pages.filter((page) =>
    [page.name, ...page.groups].some((text) => text.toLowerCase().includes(wanted)));
  const key = list.column?.key;
  if (key) list.pages.sort((a, b) => list.direction * ((key(a) > key(b)) - (key(a) < key(b))));
  list.start = 0;
  showList();
}

function showList() {
  const shown = list.pages.slice(list.start, list.start + ROWS_AT_ONCE);
  rows.replaceChildren(...shown.map((page, index) => make("tr", {}, [
    make("th", { scope: "row" }, [
      button(page.name, () => showPage(list.start + index), { class: "link" }),
      make("small", {}, ` ${page.groups.join(" · ")}`),
    ]),
    ...columns.slice(1).map((column) => make("td", {}, column.cell(page))),
  ])));
  const range = `${number(list.start + 1)} to ${number(list.start + shown.length)} of ${number(list.pages.length)}`;
  status.textContent = shown.length ? range + (list.column ? "" : ", worst first") : "No page matches.";
  earlier.disabled = list.start === 0;
  later.disabled = list.start + ROWS_AT_ONCE >= list.pages.length;
}

const view = { index: 0, workflow: 0, variant: data.headline, level: "region", hidden: new Set() };
const dialog = make("dialog", {
  "aria-label": "Page",
  onkeydown: (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && list.pages[view.index + step] && event.target.tagName !== "SELECT") showPage(view.index + step);
  },
});

function showPage(index = view.index) {
  view.index = index;
  const page = list.pages[index];
  const detail = readData(`detail-${page.rank}`);
  const figures = data.columns.map(({ title }, column) => `${title} ${percent(page.figures[view.workflow][column])}`);
  const controls = () => [...dialog.querySelectorAll("button, select, input")];
  const focused = controls().indexOf(document.activeElement);
  dialog.replaceChildren(
    make("div", { class: "controls" }, [
      make("h3", {}, [page.name, make("small", {}, ` ${figures.join(" · ")}`)]),
      ...(several ? [choice("Workflow", [...data.workflows.entries()], view, "workflow")] : []),
      choice("Text", [["raw", "Raw"], ["normalised", "Normalised"]], view, "variant"),
      button("Previous", () => showPage(index - 1), { disabled: index === 0 }),
      button("Next", () => showPage(index + 1), { disabled: index + 1 === list.pages.length }),
      button("Close", () => dialog.close()),
    ]),
    make("ul", { class: "warnings" }, page.notices[view.workflow].map((notice) => make("li", {}, notice))),
    make("div", { class: "panes" }, panes(detail)),
  );
  if (!dialog.open) dialog.showModal();
  const same = controls()[focused];
  (same && !same.disabled ? same : dialog.querySelector(".controls button:last-child")).focus();
}

function panes(detail) {
  if (!detail?.diffs) {
    const advice = "This report holds the differences of the worst pages only. "
      + "Raise --details, or give reglet eval this page's files.";
    return make("p", {}, detail?.error ?? advice);
  }
  return [...(detail.shapes ? [drawing(detail)] : []), diff(detail.diffs[view.workflow][view.variant])];
}

function diff(lines) {
  const marked = (text) => text.replaceAll("\n", "↵\n");
  const cell = (pieces, side) => make("td", { dir: "auto" }, pieces.map((piece) =>
    (typeof piece === "string" ? piece : make(side ? "ins" : "del", {}, marked(piece[side])))));
  const titles = ["Ground truth", data.workflows[view.workflow]].map((title) => make("th", { scope: "col" }, title));
  return make("div", { tabindex: 0 }, make("table", { class: "diff" }, [
    make("thead", {}, make("tr", {}, titles)),
    make("tbody", {}, lines.map((pieces) => make("tr", {}, [cell(pieces, 0), cell(pieces, 1)]))),
  ]));
}

function drawing({ size: [width, height], scale, scan, regions, shapes }) {
  const atLevel = shapes[view.workflow].filter(([level]) => level === view.level);
  const polygons = atLevel.filter(([, error]) => !view.hidden.has(error)).map(([, error, allowable, points, truth, result]) => {
    const hint = `${data.errors[error]}${allowable ? " (allowable)" : ""}\nTruth: ${truth.join(", ")}\nResult: ${result.join(", ")}`;
    return make("polygon", { points, class: `${error}${allowable ? " allowable" : ""}` }, make("title", {}, hint));
  });
  const switches = Object.entries(data.errors).map(([error, title]) => {
    const onchange = () => { view.hidden.delete(error) || view.hidden.add(error); showPage(); };
    const count = atLevel.filter((shape) => shape[1] === error).length;
    return make("label", {}, [
      make("input", { type: "checkbox", checked: !view.hidden.has(error), onchange }),
      make("i", { class: error }), `${title} (${count})`,
    ]);
  });
  const onclick = (event) => event.currentTarget.classList.toggle("zoomed");
  return make("div", { class: "drawing" }, [
    make("p", { class: "legend" }, [
      choice("Level", [["region", "Regions"], ["line", "Lines"]], view, "level"),
      ...switches, make("small", {}, "Dashed: allowable. Thin: true regions."),
    ]),
    make("div", { class: "canvas" }, make("svg", { viewBox: `0 0 ${width} ${height}`, onclick }, [
      scan ? make("image", { href: scan, width, height }) : make("rect", { width, height, fill: "#f4f6f8" }),
      make("g", { transform: `scale(${scale})` }, regions.map((points) => make("polygon", { points, class: "truth" }))),
      ...polygons,
    ])),
  ]);
}

document.getElementById("page-list").append(
  make("div", { class: "controls" }, [search, status, earlier, later]),
  make("p", { class: "legend" }, several ? data.workflows.map(legendEntry) : []),
  make("div", { class: "scrolling" }, make("table", {}, [make("thead", {}, make("tr", {}, headers)), rows])),
  dialog,
);
showList();
