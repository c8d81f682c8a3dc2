// The log of changes, each of which can be undone.

import { undo } from "../actions.js";
import { call } from "../api.js";
import { minute } from "../dates.js";
import { button, el } from "../dom.js";
import { openDialog } from "../forms/dialog.js";
import { FIELDS } from "../forms/fields.js";
import { mayChange, state } from "../state.js";
import { counted, memories, spaced } from "../words.js";
import { showMore } from "./links.js";
import { action, badge, facts, faint, heading, mention, notice } from "./parts.js";

const NAMED = 10;
const VERBS = {
  store_memory: "Stored",
  update_memory: "Edited",
  delete_memory: "Deleted",
  merge_memories: "Merged",
  create_relationship: "Linked",
  end_relationship: "Ended a link",
  delete_relationship: "Removed a link",
  dismiss_finding: "Dismissed a finding",
  undo: "Undid a change",
};

export function changes({ changes: log, limit }) {
  const whose = state.viewer.user ? "Your changes" : "The changes";
  return [
    heading("Changes"),
    faint(
      log.length
        ? `${whose} of the last 30 days, in all projects. Undoing one leaves the later ones as they are.`
        : "There is no change to show.",
    ),
    el("ul", { class: "plain lines log" }, log.map(row)),
    log.length === limit && button("Earlier changes", () => showMore("log")),
  ];
}

const label = (name) => FIELDS[name]?.label.toLowerCase() ?? spaced(name);

function row(entry) {
  const { subject, fields, stored, edited, deleted, links } = entry;
  const name =
    subject &&
    (deleted && !edited
      ? subject.title
      : mention(subject.id, subject.title || "a memory that is gone"));
  const sizes = [
    stored && `${memories(stored)} stored`,
    edited && (fields.map(label).join(", ") || `${memories(edited)} edited`),
    deleted && `${memories(deleted)} deleted`,
    links && counted(links, "link"),
  ];
  return el(
    "li",
    { "data-key": entry.id },
    el(
      "div",
      {},
      el("div", {}, el("b", {}, VERBS[entry.operation] ?? spaced(entry.operation)), " ", name),
      facts(minute(entry.at), entry.user, sizes),
    ),
    entry.is_undone
      ? badge("undone")
      : mayChange() && action("Undo", () => askToUndo(entry), { class: "small" }),
  );
}

async function askToUndo(entry) {
  const plan = await call("preview_undo", { changes: [entry.id] });
  const listed = (verb, named) =>
    named.length > 0 && [
      el("h3", {}, `${verb} ${memories(named.length)}`),
      el(
        "ul",
        {},
        named.slice(0, NAMED).map(({ title }) => el("li", {}, title)),
        named.length > NAMED && el("li", {}, "…"),
      ),
    ];
  openDialog({
    title: "Undo this change?",
    verb: "Undo",
    body: [
      listed("Brings back", plan.brought_back),
      listed("Reverts", plan.reverted),
      listed("Removes", plan.removed),
      plan.links > 0 && el("p", {}, `Changes ${counted(plan.links, "link")}.`),
      !plan.is_finished && el("p", {}, "This is only the first part. The rest is undone too."),
      plan.conflicts.slice(0, NAMED).map((conflict) => notice(conflict)),
    ],
    submit: () => undo(entry),
  });
}
