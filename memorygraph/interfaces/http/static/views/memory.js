// One memory: its text and facts, and what can be done with it.

import { change, confirm, edit, retire } from "../actions.js";
import { day, minute } from "../dates.js";
import { $, button, el } from "../dom.js";
import { draftLabel } from "../forms/drafts.js";
import { revise, write } from "../forms/editor.js";
import { chooseLink, chooseMerge } from "../forms/joining.js";
import { ALL_PROJECTS, address, go, mayChange, state, toList, toScreen } from "../state.js";
import { counted, otherEnd, phrase } from "../words.js";
import { graph } from "./graph.js";
import { links } from "./links.js";
import { action, commands, copyButton, facts, factsOf, fileLink, heading, mention, notice, section } from "./parts.js";
import { versions } from "./versions.js";

const SUPERSEDED = ["is replaced by", "is deprecated by"];
const SOLVED = ["is solved by", "is addressed by"];
const SOLVABLE = ["task", "problem", "error"];

export function memory(found) {
  const { memory: shown, moment } = found;
  const isRetired = Boolean(shown.valid_until) && new Date(shown.valid_until) <= moment;
  const replacing = found.links.filter((link) => SUPERSEDED.includes(phrase(link, shown.id)));
  let memoryState = isRetired ? "retired" : "current";
  const isSolved = found.links.some((link) => SOLVED.includes(phrase(link, shown.id)));
  if (!isRetired && isSolved && SOLVABLE.includes(shown.type)) memoryState = "solved";
  if (replacing.length) memoryState = "superseded";
  return [
    el("p", { class: "above" }, factsOf(shown, memoryState), ownership(shown)),
    heading(shown.title),
    el(
      "div",
      { class: "row", "data-key": "actions" },
      found.links.length > 0 &&
        button(`Skip to its ${counted(found.links.length, "link")}`, () => $(".links a").focus(), {
          class: "skip",
          "data-key": "skip",
        }),
      mayChange() && actions(found, isRetired),
    ),
    el("div", { "data-key": "notices" }, notices(found, replacing, isRetired)),
    el("div", { class: "columns wide-left", "data-key": "text" }, text(found), about(found)),
    found.links.length > 0 && graph(),
    links(found),
    versions(found),
  ];
}

function ownership({ context }) {
  const team = context?.visibility === "team" && context.team_id;
  const readers = {
    private: "its author only",
    project: "its project",
    team: `the team ${team || ""}`,
    public: "everyone",
  };
  return facts(
    context?.created_by && `by ${context.created_by}`,
    state.viewer.user &&
      `visible to ${state.viewer.has_tenants ? readers[context?.visibility ?? "project"] : "everyone"}`,
  );
}

function actions({ memory: shown, forbids, stale }, isRetired) {
  const { id, title, pinned } = shown;
  const remove = async () => {
    await change("delete_memory", { memory_id: id }, `Deleted “${title}”.`);
    go(toScreen(""));
  };
  return [
    button(draftLabel(`edit ${id}`, "Edit"), () => revise(shown, forbids)),
    button(draftLabel(`link ${id}`, "Link"), () => chooseLink(shown)),
    button(draftLabel(`replace ${id}`, "Replace"), () => write(shown)),
    button("Merge", () => chooseMerge(shown)),
    action(pinned ? "Unpin" : "Pin", () =>
      edit(shown, { pinned: !pinned }, pinned ? "Unpinned." : "Pinned: it opens every briefing."),
    ),
    isRetired
      ? action("Reopen", () => edit(shown, { reopen: true }, "Reopened."))
      : action("Retire", () => retire(shown)),
    stale?.[id] && action("Still true", () => confirm(shown)),
    action("Delete", remove, { class: "danger" }),
  ];
}

function notices({ memory: shown, ended_links, titles, stale, moment }, replacing, isRetired) {
  const planned = ended_links.filter(
    (link) =>
      SUPERSEDED.includes(phrase(link, shown.id)) && new Date(link.properties.valid_from) > moment,
  );
  const successor = (words, link) => {
    const other = otherEnd(link, shown.id);
    return notice(
      `${words} on ${day(link.properties.valid_from)} by `,
      mention(other, titles[other]),
    );
  };
  return [
    replacing.map((link) => successor("Superseded", link)),
    planned.map((link) => successor("Will be superseded", link)),
    shown.valid_until &&
      notice(`${isRetired ? "Retired" : "Expires"} on ${day(shown.valid_until)}.`),
    new Date(shown.valid_from) > moment && notice(`Holds from ${day(shown.valid_from)}.`),
    stale?.[shown.id] && notice(`May be stale: ${stale[shown.id]}.`),
  ];
}

function text({ memory: shown, html }) {
  const isRaw = Boolean(state.view.raw);
  const body = el(
    "div",
    { class: isRaw ? "text verbatim" : "text markdown", "data-key": "body" },
    isRaw && shown.content,
  );
  // The server has rendered this with all markup in the source escaped.
  if (!isRaw) body.innerHTML = html;
  for (const code of body.querySelectorAll(":not(pre, a) > code")) {
    if (shown.context?.files_involved.includes(code.textContent))
      code.replaceWith(fileLink(code.textContent, shown));
  }
  return el(
    "div",
    { class: "card" },
    shown.summary && el("p", { class: "summary" }, shown.summary),
    body,
    el(
      "div",
      { class: "row" },
      button("Raw text", () => go({ raw: isRaw ? "" : "yes" }, { replace: true }), {
        class: "small",
        "aria-pressed": String(isRaw),
      }),
      copyButton("Copy text", shown.content),
      copyButton("Copy id", shown.id),
    ),
  );
}

function about({ memory: shown, forbids }) {
  const { context, source } = shown;
  // The list must have at least this memory, whichever project is chosen.
  const project = state.view.project === shown.project ? shown.project : ALL_PROJECTS;
  const tag = (name) => [
    el("a", { class: "tag", href: address(toList({ tag: name, project })) }, name),
    " ",
  ];
  const entries = {
    Forbids: commands(forbids),
    Tags: shown.tags.map(tag),
    Project: shown.project,
    Files: context?.files_involved.map((path) => el("div", {}, fileLink(path, shown))),
    Uses:
      context && [...context.languages, ...context.frameworks, ...context.technologies].join(", "),
    Source: source && [
      `${source.kind} · `,
      source.kind === "file" ? fileLink(source.name, shown) : source.name,
      source.section && ` · ${source.section}`,
    ],
    Branch: context?.git_branch,
    Importance: String(shown.importance),
    Confidence: String(shown.confidence),
    Stored: minute(shown.created_at),
    Id: [el("code", {}, shown.id)],
  };
  const given = Object.entries(entries).filter(([, value]) => value?.length);
  return section(
    "About",
    el(
      "dl",
      { class: "about" },
      given.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]),
    ),
  );
}
