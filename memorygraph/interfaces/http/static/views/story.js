// A file's story: its memories in order of time, with arcs from causes and reverts.

import { day } from "../dates.js";
import { button, el } from "../dom.js";
import { go, showMore } from "../state.js";
import { memories, number, otherEnd, phrase } from "../words.js";
import { badge, facts, faint, heading, kind, mention, notice, projectName } from "./parts.js";

const EXCERPT = 280;
const LANES = 6;
// The links that are drawn, and how they read between two commits, from either end.
const DRAWN = {
  REPLACES: { name: "revert", phrases: ["reverts", "is reverted by"] },
  CAUSES: { name: "cause", phrases: ["is mended by", "is caused by"] },
};

export function story({ path, lines, project, hasCheckout, found, complaint }) {
  return [
    el("p", { class: "above" }, facts(`A file's story${project && ` in ${projectName(project)}`}`)),
    heading(lines ? `${path}:${lines}` : path),
    hasCheckout && linesForm(path, lines),
    found ? timeline(found, lines) : notice(complaint),
  ];
}

function timeline(found, lines) {
  const { memories: told, total } = found;
  const count = told.length < total ? `The ${number(told.length)} weightiest of ` : "";
  return [
    faint(told.length ? `${count}${memories(total)}, oldest first.` : "No memory is about this."),
    !told.some(isCommit) &&
      faint(el("code", {}, "memorygraph import --git"), " brings in a history, if you have not run it."),
    el(
      "div",
      { class: "story" },
      arcs(found),
      told.map((memory, row) => entry(memory, row, found)),
    ),
    told.length < total && !lines && button("Show more", () => showMore("story")),
  ];
}

const isCommit = (memory) => memory.source?.kind === "commit";

function linesForm(path, lines) {
  const onsubmit = (event) => {
    event.preventDefault();
    const chosen = event.target.elements.lines.value.replaceAll(" ", "");
    go({ file: chosen ? `${path}:${chosen}` : path, more: [] });
  };
  const field = el("input", {
    name: "lines",
    value: lines,
    size: 10,
    pattern: " *\\d+ *(- *\\d+ *)?",
    placeholder: "40-52",
    "aria-label": "Lines",
  });
  return el("form", { class: "row", onsubmit }, field, el("button", {}, "Why these lines?"));
}

function entry(memory, row, found) {
  const { id, title, content, valid_from, tags } = memory;
  const own = found.links.filter((link) => [link.from_memory_id, link.to_memory_id].includes(id));
  const isReplaced = own.some((link) => link.type === "REPLACES" && link.to_memory_id === id);
  const text = (content.startsWith(title) ? content.slice(title.length) : content).trim();
  return el(
    "div",
    { class: isReplaced ? "entry replaced" : "entry", "data-key": id, style: `grid-row: ${row + 1}` },
    facts(
      day(valid_from),
      tags.includes("revert") ? badge("revert") : kind(memory.type),
      isCommit(memory) && el("code", {}, memory.source.name.slice(0, 10)),
      isReplaced && badge(isCommit(memory) ? "reverted" : "superseded"),
      found.retired[id] && badge("retired"),
      tags.includes("security") && badge("security"),
    ),
    // A commit that was never imported comes straight from Git, and has no page.
    el("h2", {}, id ? mention(id, title) : title),
    text && el("p", {}, text.length > EXCERPT ? `${text.slice(0, EXCERPT)}…` : text),
    own.map((link) => relation(link, memory, found.ends[otherEnd(link, id)])),
    found.lacking.includes(id) && notice("This branch lacks that commit."),
    found.stale[id] && notice(`May be stale: ${found.stale[id]}.`),
  );
}

function relation(link, memory, other) {
  if (!other) return null;
  const drawn = DRAWN[link.type];
  const words =
    drawn && isCommit(memory) && isCommit(other)
      ? drawn.phrases[link.from_memory_id === memory.id ? 0 : 1]
      : phrase(link, memory.id);
  return el(
    "p",
    { class: `relation ${drawn?.name ?? ""}` },
    `This ${words} `,
    mention(other.id, other.title),
    ` (${day(other.valid_from)})`,
  );
}

// Each arc takes the innermost lane that is free along its rows.
function arcs({ memories: told, links }) {
  const rowOf = (id) => told.findIndex((memory) => memory.id === id) + 1;
  const spans = links
    .filter((link) => DRAWN[link.type])
    .map((link) => ({ link, rows: [link.from_memory_id, link.to_memory_id].map(rowOf) }))
    .map(({ link, rows }) => ({ link, first: Math.min(...rows), last: Math.max(...rows) }))
    .filter(({ first }) => first > 0)
    .sort((a, b) => a.last - a.first - (b.last - b.first));
  const lanes = Array.from({ length: LANES }, () => []);
  return spans.map((span) => {
    const isFree = (taken) => taken.every((s) => s.last < span.first || span.last < s.first);
    const lane = lanes.some(isFree) ? lanes.findIndex(isFree) : LANES - 1;
    lanes[lane].push(span);
    return el("div", {
      class: `arc ${DRAWN[span.link.type].name}`,
      "data-key": span.link.id,
      style: `grid-row: ${span.first} / ${span.last}; --lane: ${lane}`,
    });
  });
}
