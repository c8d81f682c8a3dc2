// What each edit of a memory changed, when and by whom.

import { edit } from "../actions.js";
import { minute } from "../dates.js";
import { el } from "../dom.js";
import { FIELDS, argumentsFor, valuesOf } from "../forms/fields.js";
import { mayChange } from "../state.js";
import { action, compare, section } from "./parts.js";

// Bringing a version back restores what it said. It does not move, share, pin or retire a memory.
const RESTORED = [
  "title",
  "content",
  "summary",
  "type",
  "tags",
  "importance",
  "confidence",
  "files_involved",
  "languages",
  "frameworks",
  "technologies",
];

export function versions({ memory, versions: earlier }) {
  // A merge puts the other memory's texts among the versions, after the one that it ended.
  const edits = [];
  for (const version of earlier) {
    if (version.memory.created_at === memory.created_at) edits.push({ ...version, merged: [] });
    else edits.at(-1)?.merged.push(version.memory);
  }
  const entries = edits.map((each, n) => entry(each, edits[n + 1]?.memory ?? memory, memory));
  return entries.length > 0 && section("Versions", entries.reverse());
}

function whatHappened(changed, merged) {
  if (merged.length) return `merged in “${merged.at(-1).title}”`;
  const labels = changed.map((name) => FIELDS[name].label.toLowerCase());
  return labels.length ? `changed ${labels.join(", ")}` : "confirmed";
}

function entry({ memory: old, replaced_at, merged }, next, current) {
  const [before, after] = [valuesOf(old), valuesOf(next)];
  const changed = Object.keys(FIELDS).filter((name) => before[name] !== after[name]);
  const by = next.updated_by ? ` by ${next.updated_by}` : "";
  const bringBack = () =>
    edit(
      current,
      { ...argumentsFor(before, RESTORED), version: current.version },
      `Brought back version ${old.version}.`,
    );
  return el(
    "details",
    { class: "card", "data-key": old.version },
    el("summary", {}, `${minute(replaced_at)}${by}: ${whatHappened(changed, merged)}`),
    merged.map(({ title, content }) => [
      el("h3", {}, `Merged in: ${title}`),
      el("p", { class: "verbatim" }, content),
    ]),
    changed.map((name) => [el("h3", {}, FIELDS[name].label), compare(before[name], after[name])]),
    mayChange() &&
      changed.some((name) => RESTORED.includes(name)) &&
      action("Bring back the version before this", bringBack, { class: "small" }),
  );
}
