// One memory: its text, links and versions, and the forms that change it.

import { call, post } from "./api.js";
import { address, ask, day, el, kind } from "./dom.js";

export async function detail(id, asOf, refresh) {
  const found = await call("get_memory", { memory_id: id, include_history: true, as_of: asOf });
  const { memory, titles } = found;
  const text = el("div", { class: "markdown" });
  // The server has rendered this with all markup in the source escaped.
  text.innerHTML = (await post("markdown", { text: memory.content })).html;
  const change = async (name, args) => refresh(await call(name, args));
  const button = (label, onclick, style) => !asOf && el("button", { onclick, class: style }, label);
  const mention = (other) => el("a", { href: address(other) }, titles[other]);

  const row = (link, isCurrent) => {
    const leaves = link.from_memory_id === id;
    const { valid_from, valid_until, context } = link.properties;
    const end = () => ask("End this link? It stays in the history.", "End", {}, () => change("end_relationship", { relationship_id: link.id }));
    return el(
      "li",
      { class: !isCurrent && "ended" },
      leaves ? [`${link.type} → `, mention(link.to_memory_id)] : [mention(link.from_memory_id), ` ${link.type} → this`],
      el("div", { class: "faint", title: context }, `from ${day(valid_from)}`, valid_until && ` until ${day(valid_until)}`, isCurrent && button("End", end, "small")),
    );
  };
  const version = ({ memory: old, replaced_at }) =>
    el("li", {}, el("details", {}, el("summary", {}, `Until ${day(replaced_at)}: ${old.title}`), el("p", { class: "text" }, old.content)));
  const section = (heading, items) => (items.length ? [el("h3", {}, heading), el("ul", { class: "plain" }, items)] : []);
  const replacing = found.links.filter((k) => (k.type === "REPLACES" ? k.to_memory_id : k.type === "DEPRECATED_BY" && k.from_memory_id) === id);
  const successor = (k) => mention(k.type === "REPLACES" ? k.from_memory_id : k.to_memory_id);
  const remove = () => ask(`Delete "${memory.title}" with its history and links?`, "Delete", {}, async () => {
    await call("delete_memory", { memory_id: id });
    location.hash = "";
  });

  return [
    kind(memory.type, ` · ${day(memory.valid_from)} · importance ${memory.importance}`),
    el("h2", {}, memory.title),
    el("div", { class: "row" }, memory.tags.map((tag) => el("span", { class: "tag" }, tag))),
    replacing.map((k) => el("p", { class: "notice" }, `Superseded on ${day(k.properties.valid_from)} by `, successor(k))),
    found.stale?.[id] && el("p", { class: "notice" }, `May be stale: ${found.stale[id]}.`),
    memory.summary && el("p", {}, el("em", {}, memory.summary)),
    text,
    el("p", { class: "faint" }, [memory.project, ...(memory.context?.files_involved ?? [])].filter(Boolean).join(" · ")),
    el("div", { class: "row" }, button("Edit", () => edit(memory, change)), button("Link", () => link(memory, change)), button("Delete", remove, "danger")),
    section("Links", [...found.links.slice(0, 200).map((k) => row(k, true)), ...found.ended_links.slice(0, 200).map((k) => row(k, false))]),
    section("Earlier versions", found.versions.toReversed().map(version)),
  ].flat().filter(Boolean);
}

function edit(memory, change) {
  const before = { ...memory, summary: memory.summary ?? "", tags: memory.tags.join(", ") };
  const input = (name, more) => el("input", { name, value: before[name], ...more });
  const fields = {
    Title: input("title"),
    Content: el("textarea", { name: "content", rows: 10 }, memory.content),
    Summary: input("summary"),
    Tags: input("tags"),
    Importance: input("importance", { type: "number", min: 0, max: 1, step: "any" }),
  };
  const shown = Object.fromEntries(Object.values(fields).map((field) => [field.name, field.value]));
  // Only what was changed is sent, so that someone else's edit of another field stays.
  const changed = (form) => Object.fromEntries(Object.entries(form).filter(([name, value]) => value !== shown[name]));
  ask("Edit", "Save", fields, (form) => change("update_memory", { memory_id: memory.id, ...changed(form) }));
}

async function link(memory, change) {
  const { schemas } = (await (await fetch("api/v1/openapi.json")).json()).components;
  const types = schemas.RelationshipType.enum.map((type) => el("option", { selected: type === "RELATED_TO" && "" }, type));
  const target = el("select", { name: "to_memory_id", required: "" });
  const oninput = async ({ target: box }) => {
    const query = box.value;
    const { hits } = await call("recall_memories", { query, limit: 10 });
    const others = hits.map((hit) => hit.memory).filter((other) => other.id !== memory.id);
    if (box.value === query) target.replaceChildren(...others.map(({ id, title }) => el("option", { value: id }, title)));
  };
  const fields = {
    Type: el("select", { name: "relationship_type" }, types),
    "Find a memory": el("input", { type: "search", oninput }),
    Target: target,
    Context: el("input", { name: "context" }),
  };
  ask(`Link "${memory.title}" to…`, "Link", fields, (form) => change("create_relationship", { from_memory_id: memory.id, ...form }));
}
