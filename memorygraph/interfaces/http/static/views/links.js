// A memory's links as sentences, grouped by what they say.

import { change } from "../actions.js";
import { day } from "../dates.js";
import { button, el } from "../dom.js";
import { groupKey, shownOf } from "../graph.js";
import { mayChange, showMore, state } from "../state.js";
import { number, otherEnd, phrase } from "../words.js";
import { action, facts, mention, section } from "./parts.js";

export function links(found) {
  const { id } = found.memory;
  const groups = [...Map.groupBy(found.links, (link) => groupKey(link, id))];
  const holding = groups.map(([key, members]) =>
    group(key, `This ${phrase(members[0], id)}`, members, found, true),
  );
  if (found.ended_links.length)
    holding.push(group("ended", "Ended, or not yet begun", found.ended_links, found, false));
  return holding.length > 0 && section("Links", el("div", { class: "links" }, holding));
}

function group(key, title, members, found, holds) {
  const shown = members.slice(0, shownOf(key, state.view.more));
  const rest = members.length - shown.length;
  return el(
    "div",
    { "data-key": key },
    el("h3", {}, title),
    el(
      "ul",
      { class: "plain lines" },
      shown.map((link) => row(link, found, holds)),
    ),
    rest > 0 && button(`${number(rest)} more`, () => showMore(key), { class: "small" }),
  );
}

function row(link, { memory, titles }, holds) {
  const other = otherEnd(link, memory.id);
  const { valid_from, valid_until, context } = link.properties;
  const act = (label, operation, done) =>
    action(label, () => change(operation, { relationship_id: link.id }, done), {
      class: "quiet",
      "data-key": label,
      "aria-label": `${label} the link to ${titles[other]}`,
    });
  return el(
    "li",
    { "data-key": link.id },
    el("span", {}, !holds && `${phrase(link, memory.id)} `, mention(other, titles[other])),
    context && el("span", { class: "context" }, contextText(context)),
    facts(
      `from ${day(valid_from)}${valid_until ? ` until ${day(valid_until)}` : ""}`,
      mayChange() &&
        holds &&
        act("End", "end_relationship", "The link has ended, and stays in the history."),
      mayChange() && act("Remove", "delete_relationship", "The link is removed."),
    ),
  );
}

// memorygraphMCP stored a link's context as JSON, with the words in `text`.
function contextText(context) {
  try {
    const { text } = JSON.parse(context);
    return typeof text === "string" ? text : context;
  } catch {
    return context;
  }
}
