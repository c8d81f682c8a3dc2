// The first screen: what an agent is told about a project, and how its decisions came about.

import { day } from "../dates.js";
import { button, el } from "../dom.js";
import { ALL_PROJECTS, NO_PROJECT, address, showMore, state, toList } from "../state.js";
import { memories, number } from "../words.js";
import { badge, facts, faint, heading, kind, mention, projectName, section } from "./parts.js";

const LISTED = 6;
const BRIEFING = {
  pinned: "Pinned",
  rules: "Rules",
  preferences: "Preferences",
  tasks: "Open tasks",
  problems: "Open problems",
  decisions: "Standing decisions",
  news: "Recently stored or changed",
};
const WAYS_IN = [
  ["memorygraph setup", "Connects your coding agents, which then store what they learn."],
  ["memorygraph import .", "Reads instruction files, notes and decision records."],
  ["memorygraph import --git", "Reads the fixes, reverts and decisions in Git's history."],
  ['memorygraph store "What you learned"', "Stores one memory."],
];

export function overview({ project, briefing, decisions, total }) {
  const { date } = state.view;
  const name = { [ALL_PROJECTS]: "All projects", [NO_PROJECT]: "Without a project" }[project];
  if (!total && !date)
    return [
      heading(
        project === ALL_PROJECTS ? "Nothing is stored yet" : "Nothing is stored in this project",
      ),
      waysIn(),
    ];
  const lists = Object.keys(BRIEFING).filter((list) => briefing[list]?.length);
  return [
    heading(name ?? projectName(project)),
    el(
      "p",
      {},
      facts(
        !name && project,
        el("a", { href: address(toList({})) }, memories(total)),
        date && `as of ${date}`,
      ),
    ),
    el(
      "div",
      { class: "columns" },
      section(
        "Briefing",
        faint(
          lists.length
            ? "What an agent is told when a conversation begins."
            : "An agent is told nothing when a conversation begins.",
        ),
        lists.map((list) => briefed(list, briefing)),
      ),
      section("Timeline of decisions", timeline(decisions)),
    ),
  ];
}

function waysIn() {
  return [
    el("p", {}, "Run one of these in a project's folder. What it stores appears here at once."),
    state.viewer.user &&
      el(
        "p",
        {},
        "First point the command at this server: set MEMORY_BACKEND to cloud, MEMORYGRAPH_API_URL to this address, and MEMORYGRAPH_API_KEY to your key.",
      ),
    el(
      "dl",
      { class: "commands" },
      WAYS_IN.map(([command, effect]) => [
        el("dt", {}, el("code", {}, command)),
        el("dd", {}, effect),
      ]),
    ),
  ];
}

function briefed(list, briefing) {
  const total = briefing.counts[list] ?? briefing[list].length;
  // No filter of the list gives just what a briefing counts, so the rest is shown here.
  const isWhole = state.view.more.includes(list);
  const shown = isWhole ? briefing[list] : briefing[list].slice(0, LISTED);
  const more = `${number(total - shown.length)} more`;
  const item = (memory) =>
    el(
      "li",
      { "data-key": memory.id },
      mention(memory.id, memory.title),
      facts(kind(memory.type), day(memory.valid_from)),
    );
  return el(
    "div",
    { class: "card", "data-key": list },
    el("h3", {}, `${BRIEFING[list]} (${number(total)})`),
    el("ul", { class: "plain lines" }, shown.map(item)),
    total > shown.length &&
      (isWhole ? faint(more) : button(more, () => showMore(list), { class: "small" })),
  );
}

function timeline({ memories: decisions, states, total }) {
  if (!total) return faint("No decision is recorded.");
  const item = ({ id, title, valid_from }) =>
    el(
      "li",
      { "data-key": id, class: states[id] },
      facts(day(valid_from), states[id] !== "current" && badge(states[id])),
      mention(id, title),
    );
  return [
    el("ol", { class: "plain timeline" }, decisions.map(item)),
    rest(total - decisions.length, { type: "decision" }),
  ];
}

const rest = (count, filters) =>
  count > 0 && faint(el("a", { href: address(toList(filters)) }, `${number(count)} more`));
