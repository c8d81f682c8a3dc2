// One page of the memories that pass the filters.

import { $, button, el } from "../dom.js";
import { PAGE, pageNumber, withLines } from "../sources.js";
import { ALL_PROJECTS, NO_PROJECT, address, go, state, toFile, toList, toMemory } from "../state.js";
import { memories, number } from "../words.js";
import { factsOf, faint, pathIn } from "./parts.js";

const STORIES = 3;

export function list() {
  const { data, error, isLoading, question } = state.loaded.list;
  // A new key begins a new question's answer at its top.
  const attributes = {
    id: "list",
    "data-key": JSON.stringify({ ...question, as_of: null }),
    "aria-busy": String(isLoading),
    onkeydown,
  };
  if (!data) return el("div", attributes, faint(error?.message ?? "Loading…"));
  const { rows } = data;
  // Tab stops at one row, and the arrow keys reach the others.
  const stop = rows.find(([memory]) => memory.id === state.view.memory) ?? rows[0];
  return [
    el(
      "div",
      attributes,
      !data.total && nothingFound(data),
      stories(data),
      el(
        "ul",
        { class: "plain" },
        rows.map((each) => row(...each, each === stop)),
      ),
    ),
    pager(data),
  ];
}

// The files whose paths have what is searched for, which may end in some lines.
function stories({ rows }) {
  const { path: typed, lines } = withLines(state.view.q.trim());
  const isMeant = (path) =>
    /[./]/.test(typed) ? path.includes(typed.toLowerCase()) : path.split("/").at(-1) === typed.toLowerCase();
  const found = new Map();
  for (const [memory] of typed ? rows : []) {
    for (const name of memory.context?.files_involved ?? []) {
      const file = pathIn(memory, name) + (lines ? `:${lines}` : "");
      if (isMeant(name.toLowerCase()) && !name.includes("*"))
        found.set(address(toFile(file, memory.project ?? NO_PROJECT)), file);
    }
  }
  const link = ([href, file]) =>
    el("li", { "data-key": href }, el("a", { href }, "The story of ", el("code", {}, file)));
  return el("ul", { class: "plain stories", "data-key": "stories" }, [...found].slice(0, STORIES).map(link));
}

function row(memory, memoryState, isStop) {
  const link = {
    href: address(toMemory(memory.id)),
    tabindex: isStop ? 0 : -1,
    "aria-current": memory.id === state.view.memory && "true",
  };
  const title = el("span", { class: "title" }, memory.title);
  return el("li", { "data-key": memory.id }, el("a", link, title, factsOf(memory, memoryState)));
}

function nothingFound({ rows }) {
  const { q, project, type, tag, source, state: chosenState } = state.view;
  const isFiltered = project !== ALL_PROJECTS || type || tag || source || chosenState;
  return [
    faint(
      rows.length ? "No memory has all of these words. These come closest." : "No memories found.",
    ),
    isFiltered &&
      button("Clear the filters", () => go(toList({ q, project: ALL_PROJECTS })), {
        class: "small",
      }),
  ];
}

function pager({ total, offset, length }) {
  const page = pageNumber(state.view);
  const last = Math.max(1, Math.ceil(total / PAGE));
  const turn = (label, to, isPossible) =>
    button(label, () => go({ page: to }), { class: "small", disabled: !isPossible });
  const range =
    last > 1 && length ? `${number(offset + 1)}–${number(offset + length)} of ` : "";
  return el(
    "div",
    { id: "pager", "data-key": "pager" },
    el("span", { class: "faint", role: "status" }, `${range}${memories(total)}`),
    (last > 1 || page > 1) && [
      turn("Previous", Math.min(page - 1, last), page > 1),
      turn("Next", page + 1, page < last),
    ],
  );
}

function onkeydown(event) {
  const stops = [$("#search"), ...document.querySelectorAll("#list a")];
  const at = stops.indexOf(event.target);
  const next = {
    ArrowDown: stops[at + 1],
    ArrowUp: stops[at - 1],
    Home: stops[1],
    End: stops.at(-1),
  }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
}
