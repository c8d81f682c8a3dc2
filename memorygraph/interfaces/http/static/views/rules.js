// The rules that hold in a project: what each forbids, and where it came from.

import { confirm, retire } from "../actions.js";
import { day } from "../dates.js";
import { button, el } from "../dom.js";
import { draftLabel } from "../forms/drafts.js";
import { revise } from "../forms/editor.js";
import { mayChange } from "../state.js";
import { counted } from "../words.js";
import { action, badge, commands, facts, faint, fileLink, heading, mention, notice, projectName } from "./parts.js";

export function rules(found) {
  return [
    heading("Rules"),
    found.rules.length
      ? el("p", {}, `${counted(found.rules.length, "rule")}. Conversations begin with these.`)
      : faint("No rule holds here. Correct your agent, or write a memory with the tag “rule”."),
    found.rules.map((each) => rule(each, found)),
  ];
}

function rule({ memory, forbids, is_confirmed, conflicts }, found) {
  const { id, title, content } = memory;
  const titleOf = (key) => found.rules.find((each) => each.memory.id === key).memory.title;
  const stale = found.stale[id];
  return el(
    "div",
    { class: "card rule", "data-key": id },
    el("h2", {}, mention(id, title)),
    content !== title && el("p", { class: "verbatim" }, content),
    el("p", {}, effect(forbids, is_confirmed)),
    Object.entries(conflicts).map(([other, reason]) =>
      notice("It conflicts with ", mention(other, titleOf(other)), `: ${reason}.`),
    ),
    stale && notice(`May be stale: ${stale}.`),
    found.unmerged[id] && notice(`It is on the branch ${found.unmerged[id]}, and not on this one.`),
    facts(
      origin(memory),
      day(memory.valid_from),
      memory.project && memory.scope !== "user" ? projectName(memory.project) : "in every project",
      !is_confirmed && badge("unconfirmed"),
    ),
    mayChange() &&
      el(
        "div",
        { class: "row" },
        (!is_confirmed || stale) && action("Confirm", () => confirm(memory), { class: "small" }),
        button(draftLabel(`edit ${id}`, "Edit"), () => revise(memory, forbids), { class: "small" }),
        action("Retire", () => retire(memory), { class: "small" }),
      ),
  );
}

function effect(forbids, isConfirmed) {
  if (!forbids.length) return "It stops no command. To name some, edit what it forbids.";
  return [isConfirmed ? "It stops " : "Once it is confirmed, it stops ", commands(forbids), "."];
}

function origin(memory) {
  const { source, context } = memory;
  if (source?.kind === "file") return el("span", {}, "Read from ", fileLink(source.name, memory));
  if (source?.kind === "conversation") return "Captured from a prompt";
  return context?.created_by ? `Stored by ${context.created_by}` : "Stored on purpose";
}
