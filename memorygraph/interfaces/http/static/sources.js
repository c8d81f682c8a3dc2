// What the views are drawn from. A source `asks` a question of the view, and `loads` its answer.

import { call, get, post, serverTime } from "./api.js";
import { day, endOf } from "./dates.js";
import { shownOf } from "./graph.js";
import { ALL_PROJECTS, NO_PROJECT, state } from "./state.js";

export const PAGE = 30;
const TIMELINE = 20;
const MOMENTS = 200;
const SORTS = {
  "": { sort: "valid_from" },
  oldest: { sort: "valid_from", reverse: true },
  updated: { sort: "updated" },
  importance: { sort: "importance" },
  title: { sort: "title" },
};
// By the name of each group of counts, the arguments that narrow it.
const FACETS = {
  projects: { projects: [] },
  types: { memory_types: [] },
  tags: { tags: [] },
  sources: { source: null },
  states: { state: null, pinned: null },
};

export const pageNumber = (view) => Math.max(1, Number.parseInt(view.page, 10) || 1);
const listOf = (value) => (value ? [value] : []);

function projectsOf({ project }) {
  if (project === NO_PROJECT) return [""];
  return project === ALL_PROJECTS ? [] : listOf(project);
}

function selection(view) {
  const isPinned = view.state === "pinned";
  return {
    words: view.q.trim(),
    projects: projectsOf(view),
    memory_types: listOf(view.type),
    tags: listOf(view.tag),
    source: view.source || null,
    state: isPinned ? null : view.state || null,
    pinned: isPinned || null,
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

async function loadList(asked) {
  const [listing, named] = await Promise.all([
    call("list_memories", asked),
    withId(asked.words, asked.as_of),
  ]);
  const mayBeQuestion = asked.words && !listing.total && !named.length;
  return { ...listing, named, near: mayBeQuestion ? await nearInMeaning(asked) : [] };
}

async function nearInMeaning({ words, projects, memory_types, tags, as_of }) {
  const asked = { query: words, project_path: projects[0], memory_types, tags, as_of, limit: 10 };
  return (await call("recall_memories", asked)).hits;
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
  const pinned = await call("list_memories", { ...asked, state: null, pinned: true, limit: 1 });
  return { ...counts, states: { ...counts.states, pinned: pinned.total } };
}

const PAGES = {
  async memory({ memory_id, as_of }) {
    const found = await call("get_memory", { memory_id, as_of, include_history: true });
    const { html } = await post("markdown", { text: found.memory.content });
    return { ...found, html, moment: new Date(as_of ?? serverTime()) };
  },
  async overview({ project, projects, as_of }) {
    const [briefing, decisions, all] = await Promise.all([
      call("briefing", { project, as_of }),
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
  async review({ projects, as_of }) {
    if (as_of) return { findings: null };
    return call("review", { projects, changed: await get("changed-code") });
  },
  async changes({ as_of, limit }) {
    return { limit, ...(await call("list_changes", { until: as_of, limit })) };
  },
};

function askForPage(view) {
  const as_of = endOf(view.date);
  if (view.memory) return { kind: "memory", memory_id: view.memory, as_of };
  if (view.screen === "review") return { kind: "review", projects: projectsOf(view), as_of };
  if (view.screen === "changes" && state.viewer.may_write) {
    return { kind: "changes", as_of, limit: Math.min(1000, PAGE * (view.more.length + 1)) };
  }
  return {
    kind: "overview",
    project: view.project || ALL_PROJECTS,
    projects: projectsOf(view),
    as_of,
  };
}

async function loadPage(asked) {
  const key = `${asked.kind} ${asked.memory_id ?? asked.project ?? ""}`;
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
