// The forms that write, replace and edit a memory.

import { change, edit } from "../actions.js";
import { call } from "../api.js";
import { button, el } from "../dom.js";
import { findProject } from "../sources.js";
import { ALL_PROJECTS, NO_PROJECT, go, state, toMemory } from "../state.js";
import { compare } from "../views/parts.js";
import { openDialog, valuesIn } from "./dialog.js";
import { draftOf } from "./drafts.js";
import { FIELDS, argumentsFor, field, valuesOf } from "./fields.js";

const offered = () =>
  Object.keys(FIELDS).filter((name) => state.viewer.has_tenants || !FIELDS[name].needsTenants);

function fields(names, values) {
  const projects = Object.keys(state.loaded.counts.data?.projects ?? {}).filter(Boolean);
  return [
    names.map((name) => field(name, values[name])),
    el(
      "datalist",
      { id: "projects" },
      projects.map((value) => el("option", { value })),
    ),
  ];
}

// A new memory, which may take the place of another.
export function write(replaced) {
  const draft = draftOf(replaced ? `replace ${replaced.id}` : "new");
  const { project } = state.view;
  const blank = {
    type: "general",
    importance: "0.5",
    confidence: "0.8",
    project: { [ALL_PROJECTS]: state.viewer.project ?? "", [NO_PROJECT]: "" }[project] ?? project,
  };
  const initial = replaced
    ? { ...valuesOf(replaced), title: "", summary: "", valid_from: "", valid_until: "" }
    : blank;
  const form = openDialog({
    title: replaced ? `Replace “${replaced.title}” with a new memory` : "New memory",
    verb: "Save",
    draft,
    body: fields(offered(), draft.read()?.values ?? initial),
    async submit(values) {
      const given = offered().filter((name) => values[name] && name !== "project");
      const { context, ...args } = argumentsFor(values, given);
      const { project: project_path, no_project, news } = await placeIn(values.project);
      const asked = {
        ...args,
        context: { ...context, project_path },
        no_project,
        supersedes: replaced?.id,
      };
      const { id } = await change(
        "store_memory",
        asked,
        (replaced ? `Replaced “${replaced.title}”.` : "Stored.") + news,
      );
      go(toMemory(id));
    },
  });
  form.elements.title.placeholder = "The first line of the content";
}

// An edit sends only the fields that differ from its `base`, the version on which it was begun.
// `forbids` are the commands that it stops now, which may come from its text.
export function revise(memory, forbids) {
  const draft = draftOf(`edit ${memory.id}`);
  const names = offered().filter((name) => !FIELDS[name].isFixed);
  let base = draft.read()?.base;
  const form = openDialog({
    title: "Edit",
    verb: "Save",
    draft,
    extra: () => ({ base }),
    body: fields(names, draft.read()?.values ?? valuesOf({ ...memory, forbids })),
    submit,
  });
  base ??= { version: memory.version, stored: valuesOf(memory), shown: valuesIn(form) };

  async function submit(values) {
    const mine = names.filter((name) => values[name] !== base.shown[name]);
    const hasOldSummary = values.summary && mine.includes("content") && !mine.includes("summary");
    const done = hasOldSummary ? "Saved. Check that the summary still fits the content." : "Saved.";
    try {
      const { news = "", ...place } = mine.includes("project") && (await placeIn(values.project));
      await edit(memory, { ...changesTo(values, mine), ...place, version: base.version }, done + news);
    } catch (error) {
      if (error.status !== 409) throw error;
      const { memory: latest } = await call("get_memory", {
        memory_id: memory.id,
        include_relationships: false,
      });
      const clashes = rebase(latest, values, mine);
      if (!clashes.length) return submit(values);
      for (const old of form.querySelectorAll(".conflict")) old.remove();
      for (const name of clashes)
        showBoth(form.elements[name], base.stored[name], latest.updated_by);
      throw new Error(
        "This was edited while you were typing. Look at both versions, and save again to keep what is in the form.",
      );
    }
  }

  // Moves the edit onto a newer version, and names the fields that both sides changed.
  function rebase(latest, values, mine) {
    const stored = valuesOf(latest);
    const theirs = names.filter((name) => stored[name] !== base.stored[name]);
    const shown = { ...base.shown };
    for (const name of theirs) {
      shown[name] = stored[name];
      if (!mine.includes(name)) values[name] = form.elements[name].value = stored[name];
    }
    base = { version: latest.version, stored, shown };
    return theirs.filter((name) => values[name] !== stored[name]);
  }
}

// A person may type a project's short name, or none. The `news` lets them notice a misspelt one.
async function placeIn(typed) {
  if (!typed.trim()) return { project: undefined, no_project: true, news: "" };
  const { path, is_new } = await findProject(typed);
  return { project: path, news: is_new ? ` “${path}” is a new project.` : "" };
}

function changesTo(values, names) {
  // A new scope must not bring another visibility than the one in the form.
  const isShown = names.includes("scope") && values.scope === "project" && values.visibility;
  const args = argumentsFor(values, isShown ? [...names, "visibility"] : names);
  // The server would drop the summary of changed content, but this person has seen and kept it.
  if (names.includes("content")) args.summary = values.summary;
  if (names.includes("valid_until") && !values.valid_until) args.reopen = true;
  return args;
}

function showBoth(control, theirs, author) {
  const mine = control.value;
  const use = (value) => () => {
    control.value = value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  };
  control
    .closest("label")
    .after(
      el(
        "div",
        { class: "conflict notice" },
        el("b", {}, `Saved meanwhile${author ? ` by ${author}` : ""}`),
        el("p", { class: "verbatim" }, theirs),
        el("b", {}, "What yours would change in it"),
        compare(theirs, mine),
        el(
          "div",
          { class: "row" },
          button("Use theirs", use(theirs), { class: "small" }),
          button("Use mine", use(mine), { class: "small" }),
        ),
      ),
    );
}
