// The log of changes, each of which can be undone.

import { undo } from "../actions.js";
import { call } from "../api.js";
import { minute } from "../dates.js";
import { button, el } from "../dom.js";
import { openDialog } from "../forms/dialog.js";
import { mayChange, showMore, state } from "../state.js";
import { counted, memories } from "../words.js";
import { action, badge, facts, faint, heading, mention, notice } from "./parts.js";

const NAMED = 10;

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

function row(entry) {
  const { subject, summary, deleted, stored, edited } = entry;
  const isThere = subject?.title && (stored || edited || !deleted);
  return el(
    "li",
    { "data-key": entry.id },
    el(
      "div",
      {},
      el("div", {}, isThere ? mention(subject.id, summary) : summary),
      facts(minute(entry.at), entry.user),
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
