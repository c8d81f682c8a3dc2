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
  "files_involved",
  "languages",
  "frameworks",
  "technologies",
];

export function versions({ memory, versions: earlier }) {
  const edits = earlier.map((version, n) =>
    entry(version, earlier[n + 1]?.memory ?? memory, memory),
  );
  return edits.length > 0 && section("Versions", edits.reverse());
}

function entry({ memory: old, replaced_at }, next, current) {
  const [before, after] = [valuesOf(old), valuesOf(next)];
  const changed = Object.keys(FIELDS).filter((name) => before[name] !== after[name]);
  const what = changed.map((name) => FIELDS[name].label.toLowerCase()).join(", ");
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
    el("summary", {}, `${minute(replaced_at)}${by}: ${what ? `changed ${what}` : "confirmed"}`),
    changed.map((name) => [el("h3", {}, FIELDS[name].label), compare(before[name], after[name])]),
    mayChange() &&
      changed.some((name) => RESTORED.includes(name)) &&
      action("Bring back the version before this", bringBack, { class: "small" }),
  );
}
