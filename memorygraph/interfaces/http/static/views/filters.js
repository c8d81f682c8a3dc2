// The search box, and the filters with their counts.

import { $, el, options } from "../dom.js";
import { ALL_PROJECTS, NO_PROJECT, go, state } from "../state.js";
import { number, spaced } from "../words.js";

const TYPING_MILLISECONDS = 200;
const MOST_CHOICES = 300;
const SOURCES = {
  none: "written",
  file: "files",
  commit: "commits",
  conversation: "conversations",
};
const SORTS = [
  ["", "Newest first"],
  ["oldest", "Oldest first"],
  ["updated", "Last changed"],
  ["importance", "Importance"],
  ["title", "Title"],
];

let typing;

export function filters() {
  const counts = state.loaded.counts.data ?? {};
  const { "": unassigned, ...projects } = counts.projects ?? {};
  if (unassigned) projects[NO_PROJECT] = unassigned;
  return el(
    "form",
    { id: "filters", role: "search", onsubmit },
    el("input", {
      id: "search",
      type: "search",
      value: state.view.q,
      placeholder: "Words, a path, a hash or an id  ( / )",
      "aria-label": "Search memories",
      autocomplete: "off",
      oninput,
      onkeydown,
    }),
    filter("project", "Project", [ALL_PROJECTS, "All projects"], projects),
    filter("type", "Type", ["", "Any type"], counts.types, spaced),
    filter("tag", "Tag", ["", "Any tag"], counts.tags),
    filter("source", "Source", ["", "Any source"], counts.sources, (name) => SOURCES[name] ?? name),
    filter("state", "State", ["", "Any state"], counts.states),
    choice("sort", "Order", SORTS),
  );
}

// Enter opens the story of a file that was typed.
function onsubmit(event) {
  event.preventDefault();
  if ($("#search").value === state.view.q) $("#list[aria-busy=false] .stories a")?.click();
}

function oninput({ target }) {
  const q = target.value;
  clearTimeout(typing);
  // One search is one step back, however many letters it has.
  typing = setTimeout(
    () => go({ q, page: "" }, { replace: Boolean(state.view.q) }),
    TYPING_MILLISECONDS,
  );
}

function onkeydown(event) {
  if (event.key !== "ArrowDown") return;
  event.preventDefault();
  $("#list a")?.focus();
}

function filter(name, label, any, counts = {}, worded = (value) => value) {
  const chosen = state.view[name];
  const offered = Object.entries(counts)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_CHOICES);
  if (chosen && chosen !== any[0] && !offered.some(([value]) => value === chosen))
    offered.push([chosen, counts[chosen] ?? 0]);
  // Counting a large store takes a while. Until then the values are offered without their counts.
  const { data, isLoading } = state.loaded.counts;
  const caption = (value, count) =>
    data && !isLoading ? `${worded(value)} (${number(count)})` : worded(value);
  return choice(name, label, [
    any,
    ...offered.map(([value, count]) => [value, caption(value, count)]),
  ]);
}

function choice(name, label, choices) {
  const onchange = ({ target }) => go({ [name]: target.value, page: "" });
  const isSet = state.view[name] && state.view[name] !== choices[0][0];
  return el(
    "select",
    { name, "aria-label": label, class: isSet && "set", onchange },
    options(choices, state.view[name]),
  );
}
