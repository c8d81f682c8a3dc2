// One page of the memories that pass the filters.

import { $, button, el } from "../dom.js";
import { PAGE, pageNumber } from "../sources.js";
import { ALL_PROJECTS, address, go, state, toList, toMemory } from "../state.js";
import { memories, number } from "../words.js";
import { factsOf, faint } from "./parts.js";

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
  const rows = rowsOf(data);
  // Tab stops at one row, and the arrow keys reach the others.
  const stop = rows.find(([memory]) => memory.id === state.view.memory) ?? rows[0];
  return [
    el(
      "div",
      attributes,
      !data.total && !data.named.length && nothingFound(data),
      el(
        "ul",
        { class: "plain" },
        rows.map((each) => row(...each, each === stop)),
      ),
    ),
    pager(data),
  ];
}

// Pairs of a memory and its state.
function rowsOf({ named, memories: listed, states, near }) {
  const others = listed.filter((memory) => memory.id !== named[0]?.id);
  return [
    ...[...named, ...others].map((memory) => [memory, states[memory.id]]),
    ...near.map((hit) => [hit.memory, hit.replaced_by && "superseded"]),
  ];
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

function nothingFound({ near }) {
  const { q, project, type, tag, source, state: chosenState } = state.view;
  const isFiltered = project !== ALL_PROJECTS || type || tag || source || chosenState;
  return [
    faint(
      near.length ? "No memory has all of these words. These come closest." : "No memories found.",
    ),
    isFiltered &&
      button("Clear the filters", () => go(toList({ q, project: ALL_PROJECTS })), {
        class: "small",
      }),
  ];
}

function pager({ total: matching, offset, memories: listed, named }) {
  const total = Math.max(matching, named.length);
  const page = pageNumber(state.view);
  const last = Math.max(1, Math.ceil(total / PAGE));
  const turn = (label, to, isPossible) =>
    button(label, () => go({ page: to }), { class: "small", disabled: !isPossible });
  const range =
    last > 1 && listed.length ? `${number(offset + 1)}–${number(offset + listed.length)} of ` : "";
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
