// Keeps `state.loaded` in step with the view and with the store.

import { call, get, pause } from "./api.js";
import { SOURCES } from "./sources.js";
import { ALL_PROJECTS, go, state, update } from "./state.js";

const LEAST_REST_MILLISECONDS = 300;

// Finds out who is signed in. Without a project in the address, it begins with the server's own.
export async function start() {
  try {
    const viewer = await get("viewer");
    if (!state.view.project) {
      const hasOwn =
        viewer.project &&
        (await call("list_memories", { projects: [viewer.project], limit: 1 })).total;
      go({ project: hasOwn ? viewer.project : ALL_PROJECTS }, { replace: true });
    }
    update({ viewer, refusal: null });
  } catch (error) {
    if (error.status !== 401) update({ isOffline: true });
  }
}

// Begins to load each source whose question has changed. Its last answer is shown meanwhile.
export function loadMissing() {
  if (!state.viewer) return;
  for (const [name, source] of Object.entries(SOURCES)) {
    const question = source.asks(state.view);
    if (!question) {
      delete state.loaded[name];
    } else if (JSON.stringify(question) !== JSON.stringify(state.loaded[name]?.question)) {
      state.loaded[name] = { question, data: state.loaded[name]?.data, isLoading: true, turn: 0 };
      load(name);
    }
  }
}

async function load(name) {
  const slot = state.loaded[name];
  const turn = ++slot.turn;
  let outcome;
  try {
    outcome = { data: await SOURCES[name].loads(slot.question), error: null };
  } catch (error) {
    // While the server is away, an answer stays readable, but never under another question.
    const isKept = error.status === 0 && !slot.isLoading && slot.data;
    outcome = isKept ? {} : { data: null, error };
  }
  if (turn !== slot.turn) return;
  Object.assign(slot, outcome, { isLoading: false });
  update();
}

export const refresh = () =>
  state.viewer ? Promise.all(Object.keys(state.loaded).map(load)) : start();

let isRefreshing = false;
let isOutdated = false;

// For changes made by others. It rests as long as it worked, so a busy store is not kept busier.
export async function refreshSoon() {
  isOutdated = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isOutdated) {
    isOutdated = false;
    const began = performance.now();
    await refresh();
    await pause(Math.max(LEAST_REST_MILLISECONDS, performance.now() - began));
  }
  isRefreshing = false;
}
