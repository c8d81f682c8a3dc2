// What the views are drawn from. A source `asks` a question of the view, and `loads` its answer.

import { call, get, post, serverTime } from "./api.js";
import { day, endOf } from "./dates.js";
import { shownOf } from "./graph.js";
import { ALL_PROJECTS, NO_PROJECT, state, timesMore } from "./state.js";

export const PAGE = 30;
const TIMELINE = 20;
const MOMENTS = 200;
const CONVERSATIONS = 5;
const MOST = 1000;
// Of so many hits of a recall, the first few that pass the filters are offered as the closest.
const RECALLED = 100;
const CLOSEST = 10;
const SORTS = {
  "": { sort: "valid_from" },
  oldest: { sort: "valid_from", reverse: true },
  updated: { sort: "updated" },
  importance: { sort: "importance" },
  title: { sort: "title" },
};
const ANY_STATE = { state: null, pinned: null, solved: null };
// The choices of the state's filter that are no state of the store's own.
const FURTHER_STATES = {
  open: { state: "current", solved: false },
  solved: { solved: true },
  pinned: { pinned: true },
};
// By the name of each group of counts, the arguments that narrow it.
const FACETS = {
  projects: { projects: [] },
  types: { memory_types: [] },
  tags: { tags: [] },
  sources: { source: null },
  states: ANY_STATE,
};

export const pageNumber = (view) => Math.max(1, Number.parseInt(view.page, 10) || 1);
const listOf = (value) => (value ? [value] : []);

// Divides a text such as "./src/pool.py:40-52" into a path within the project, and its lines.
export function withLines(text) {
  const [, path = text, lines = ""] = text.match(/^(\S*[./]\w+):(\d+(?:-\d+)?)$/) ?? [];
  const folder = [`${state.viewer.folder || "."}/`, "./"].find((each) => path.startsWith(each));
  const inner = path.slice(folder?.length);
  return { path: /[./]/.test(inner) ? inner : path, lines };
}

// How many of something are shown, after a person has asked for more of it.
const shownOfList = (view, what, step) => Math.min(MOST, step * (timesMore(view, what) + 1));

function projectsOf({ project }) {
  if (project === NO_PROJECT) return [""];
  return project === ALL_PROJECTS ? [] : listOf(project);
}

function selection(view) {
  return {
    words: withLines(view.q.trim()).path,
    projects: projectsOf(view),
    memory_types: listOf(view.type),
    tags: listOf(view.tag),
    source: view.source || null,
    ...ANY_STATE,
    ...(FURTHER_STATES[view.state] ?? { state: view.state || null }),
    as_of: endOf(view.date),
  };
}

// The memory that has this id, or whose id begins like this, if there is one.
export async function withId(text, asOf) {
  if (!/^\S{1,500}$/.test(text)) return [];
  try {
    return [
      (await call("get_memory", { memory_id: text, include_relationships: false, as_of: asOf }))
        .memory,
    ];
  } catch (error) {
    if (error.status === 404 || error.status === 400) return [];
    throw error;
  }
}

// Gives `rows`, which are pairs of a memory and its state.
async function loadList(asked) {
  const { words, as_of, offset } = asked;
  const [listing, [named]] = await Promise.all([call("list_memories", asked), withId(words, as_of)]);
  const page = { total: listing.total, offset, length: listing.memories.length };
  if (named) {
    const first = rowsOf(await call("list_memories", { ids: [named.id], as_of }));
    const others = rowsOf(listing).filter(([memory]) => memory.id !== named.id);
    return { ...page, total: Math.max(1, page.total), rows: [...first, ...others] };
  }
  return { ...page, rows: words && !page.total ? await closest(asked) : rowsOf(listing) };
}

const rowsOf = ({ memories, states, solved }) =>
  memories.map((memory) => {
    const isSolved = states[memory.id] === "current" && solved.includes(memory.id);
    return [memory, isSolved ? "solved" : states[memory.id]];
  });

// Recall knows only some of the filters, so its hits are passed through all of them afterwards.
async function closest(asked) {
  const { words, projects, memory_types, tags, as_of } = asked;
  const narrowing = { project_path: projects[0], memory_types, tags, as_of };
  const { hits } = await call("recall_memories", { query: words, ...narrowing, limit: RECALLED });
  const ids = hits.map((hit) => hit.memory.id);
  if (!ids.length) return [];
  const passing = await call("list_memories", { ...asked, words: "", ids, offset: 0, limit: RECALLED });
  const rank = ([memory]) => ids.indexOf(memory.id);
  return rowsOf(passing)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, CLOSEST);
}

// A filter's counts leave that filter out, so that they tell what choosing another value gives.
async function loadCounts(asked) {
  const answers = new Map();
  const count = (args) => {
    const key = JSON.stringify(args);
    if (!answers.has(key)) answers.set(key, call("count_memories", args));
    return answers.get(key);
  };
  const counts = {};
  for (const [name, lifted] of Object.entries(FACETS))
    counts[name] = (await count({ ...asked, ...lifted }))[name];
  for (const [name, narrowing] of Object.entries(FURTHER_STATES)) {
    const listing = await call("list_memories", { ...asked, ...ANY_STATE, ...narrowing, limit: 1 });
    counts.states = { ...counts.states, [name]: listing.total };
  }
  return counts;
}

// The change that deleted a memory, if the log has it.
async function deletionOf(id) {
  if (!state.viewer.may_write) return null;
  const [latest] = (await call("list_changes", { memory: id, limit: 1 })).changes;
  return latest?.deleted && !latest.is_undone ? latest : null;
}

// A handoff is deleted by the change that stores the next, which may be gone in its turn.
async function whatBecameOf(id) {
  const deletion = await deletionOf(id);
  let latest = deletion;
  for (let step = 0; latest?.operation === "keep_handoff" && step < MOST; step++) {
    const [successor] = await withId(latest.subject.id);
    if (successor) return { kind: "missing", deletion, successor };
    latest = await deletionOf(latest.subject.id);
  }
  return { kind: "missing", deletion };
}

export const findProject = (name) => get(`project?${new URLSearchParams({ name })}`);

const PAGES = {
  async memory({ memory_id, as_of }) {
    let found;
    try {
      found = await call("get_memory", { memory_id, as_of, include_history: true });
    } catch (error) {
      if (error.status !== 404) throw error;
      return whatBecameOf(memory_id);
    }
    const { html } = await post("markdown", { text: found.memory.content });
    return { ...found, html, moment: new Date(as_of ?? serverTime()) };
  },
  async story({ file, of, as_of, limit }) {
    const { path, lines } = withLines(file);
    const project = await findProject(of);
    const hasCheckout = Boolean(project.checkout && state.viewer.project);
    const about = { path, project: of === NO_PROJECT ? "" : of, hasCheckout };
    if (!lines || !hasCheckout) {
      const asked = { files: [path], project: project.path, as_of, limit };
      return { ...about, found: await call("story_of_file", asked) };
    }
    try {
      const { stories } = await call("recall_memories", { files: [`${project.checkout}/${file}`] });
      return { ...about, lines, found: stories[0] };
    } catch (error) {
      if (error.status !== 400) throw error;
      return { ...about, lines, complaint: error.message };
    }
  },
  rules: ({ project, as_of }) => call("list_rules", { project, as_of }),
  async conversations({ projects, limit }) {
    const asked = new URLSearchParams({ limit, ...(projects[0] && { project: projects[0] }) });
    return { limit, ...(await get(`conversations?${asked}`)) };
  },
  async overview({ project, projects, as_of, limit }) {
    const [briefing, decisions, all] = await Promise.all([
      call("briefing", { project, as_of, limit }),
      call("list_memories", {
        projects,
        as_of,
        memory_types: ["decision"],
        ...SORTS[""],
        limit: TIMELINE,
      }),
      call("list_memories", { projects, as_of, limit: 1 }),
    ]);
    return { project, briefing, decisions, total: all.total };
  },
  async review({ projects, as_of, with_dismissed }) {
    if (as_of) return { findings: null };
    return call("review", { projects, with_dismissed, changed: await get("changed-code") });
  },
  async changes({ as_of, limit }) {
    return { limit, ...(await call("list_changes", { until: as_of, limit })) };
  },
};

function askForPage(view) {
  const { screen, memory, file, of } = view;
  const as_of = endOf(view.date);
  const [project, projects] = [view.project || ALL_PROJECTS, projectsOf(view)];
  if (memory) return { kind: "memory", memory_id: memory, as_of };
  if (file) return { kind: "story", file, of, as_of, limit: shownOfList(view, "story", PAGE) };
  if (screen === "rules") return { kind: screen, project, as_of };
  if (screen === "review")
    return { kind: screen, projects, as_of, with_dismissed: Boolean(view.dismissed) };
  if (screen === "conversations" && !state.viewer.user)
    return { kind: screen, projects, limit: shownOfList(view, screen, CONVERSATIONS) };
  if (screen === "changes" && state.viewer.may_write)
    return { kind: screen, as_of, limit: shownOfList(view, "log", PAGE) };
  return { kind: "overview", project, projects, as_of, limit: view.more.length ? MOST : null };
}

async function loadPage(asked) {
  const key = `${asked.kind} ${asked.memory_id ?? asked.file ?? asked.project ?? ""}`;
  return { kind: asked.kind, key, ...(await PAGES[asked.kind](asked)) };
}

// The surroundings of the chosen memory, and of each that is expanded.
async function loadGraph({ ids, as_of, limit }) {
  const load = (memory_id) => call("surroundings", { memory_id, as_of, limit });
  const [root, ...others] = await Promise.allSettled(ids.map(load));
  if (root.status === "rejected") throw root.reason;
  return [root, ...others].map((outcome) => outcome.value).filter(Boolean);
}

// The days on which the chosen memory changed, or else those of the project's latest decisions.
async function loadMoments({ memory_id, projects }) {
  let facts;
  if (memory_id) {
    const { memory, links, ended_links, versions } = await call("get_memory", {
      memory_id,
      include_history: true,
    });
    const edits = versions.map((version) => ({ valid_from: version.replaced_at }));
    facts = [memory, ...edits, ...[...links, ...ended_links].map((link) => link.properties)];
  } else {
    facts = (
      await call("list_memories", {
        projects,
        memory_types: ["decision"],
        ...SORTS[""],
        limit: MOMENTS,
      })
    ).memories;
  }
  const instants = facts.flatMap((fact) => [fact.valid_from, fact.valid_until]).filter(Boolean);
  return [...new Set(instants.map(day))].sort();
}

export const SOURCES = {
  page: { asks: askForPage, loads: loadPage },
  list: {
    asks: (view) => ({
      ...selection(view),
      ...(SORTS[view.sort] ?? SORTS[""]),
      limit: PAGE,
      offset: PAGE * (pageNumber(view) - 1),
    }),
    loads: loadList,
  },
  graph: {
    asks: (view) =>
      view.memory && {
        ids: [view.memory, ...view.expand],
        as_of: endOf(view.date),
        limit: Math.max(shownOf("", []), ...view.more.map((group) => shownOf(group, view.more))),
      },
    loads: loadGraph,
  },
  counts: { asks: selection, loads: loadCounts },
  moments: {
    asks: (view) => (view.memory ? { memory_id: view.memory } : { projects: projectsOf(view) }),
    loads: loadMoments,
  },
};
