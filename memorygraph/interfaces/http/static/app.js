// The explorer's state: which list, which memory, and which time.

import { call, remember, watch } from "./api.js";
import { detail } from "./detail.js";
import { $, address, ask, day, el, kind } from "./dom.js";
import { draw } from "./graph.js";

const state = { list: "recent", asOf: null, moments: [], showAt: () => {}, playing: 0 };
const selected = () => new URLSearchParams(location.hash.slice(1)).get("memory");

// Only the latest of overlapping calls gets to show its answer.
function latest(load, show) {
  let turn = 0;
  return async () => {
    const mine = ++turn;
    try {
      const found = await load();
      if (mine === turn) show(found);
    } catch (error) {
      complain(error);
    }
  };
}

function complain(error) {
  if (error.status !== 401) {
    $("status").textContent = error.message;
    setTimeout(() => $("status").replaceChildren(), 6000);
  } else if (!$("dialog").open) {
    const key = el("input", { name: "key", type: "password", autocomplete: "off" });
    ask("Sign in", "Open", { "API key": key }, async (form) => {
      remember(form.key.trim());
      await call("get_memory_statistics");
      refresh();
    });
  }
}

function soon(action, milliseconds) {
  let timer;
  return () => {
    timer ??= setTimeout(() => { timer = null; action(); }, milliseconds);
  };
}

const showList = latest(
  async () => {
    const query = $("search").value.trim();
    if (query) return (await call("recall_memories", { query, limit: 30, as_of: state.asOf })).hits;
    const memories = state.list === "recent"
      ? (await call("neighbourhood")).memories.slice(0, 25)
      : (await call("briefing", { project: "*" }))[state.list];
    return memories.map((memory) => ({ memory }));
  },
  (hits) => {
    const focused = document.activeElement.closest("#list a")?.hash;
    const items = hits.map(({ memory, replaced_by }) => {
      const note = ` · ${day(memory.valid_from)}${replaced_by ? " · superseded" : ""}`;
      const link = { href: address(memory.id), "aria-current": memory.id === selected() && "true" };
      return el("li", {}, el("a", link, memory.title, kind(memory.type, note)));
    });
    $("list").replaceChildren(...(items.length ? items : [el("li", { class: "faint" }, "No memories found.")]));
    [...$("list").querySelectorAll("a")].find((link) => link.hash === focused)?.focus();
  },
);

const showDetail = latest(
  async () => {
    const say = (text) => [el("p", { class: "faint" }, text)];
    if (!selected()) return say("Choose a memory. Press / to search, and the arrow keys to move through the list.");
    return detail(selected(), state.asOf, refresh).catch((error) => {
      if (error.status !== 404) throw error;
      return say(state.asOf ? "This memory was not there yet." : error.message);
    });
  },
  (parts) => {
    const hadFocus = $("detail").contains(document.activeElement);
    $("detail").replaceChildren(...parts);
    if (hadFocus) $("detail").focus();
  },
);

const showGraph = latest(
  () => call("neighbourhood", { memory_id: selected() }),
  (graph) => {
    const hadFocus = $("graph").contains(document.activeElement);
    state.showAt = draw(graph, selected());
    const facts = [...graph.memories, ...graph.links.map((link) => link.properties)];
    const times = facts.flatMap((fact) => [fact.valid_from, fact.valid_until]).filter(Boolean);
    // The slider steps from one change to the next, since changes come in bursts.
    state.moments = [...new Set(times)].sort();
    $("slider").max = state.moments.length;
    $("moments").replaceChildren(...state.moments.map((_, value) => el("option", { value })));
    showTime();
    if (hadFocus) $("graph").querySelector("[aria-current]")?.focus();
  },
);

function showTime() {
  const { asOf, moments } = state;
  $("slider").value = asOf ? moments.findLastIndex((moment) => moment <= asOf) : moments.length;
  $("slider").setAttribute("aria-valuetext", asOf ? day(asOf) : "now");
  $("day").value = day(asOf ?? new Date().toISOString());
  $("now").disabled = !asOf;
  state.showAt(asOf);
}

const refresh = () => [showList(), showDetail(), showGraph()];
const showPast = soon(() => [showDetail(), $("search").value && showList()], 120);

function travel(time, isPlaying = false) {
  if (!isPlaying) clearInterval(state.playing);
  state.asOf = time ?? null;
  showTime();
  showPast();
}

$("slider").oninput = () => travel(state.moments[$("slider").value]);
$("day").onchange = ({ target }) => target.value >= "1" && travel(`${target.value}T23:59:59.999999+00:00`);
$("now").onclick = () => travel(null);
$("play").onclick = () => {
  let step = 0;
  travel(state.moments[0]);
  state.playing = setInterval(() => travel(state.moments[++step], step < state.moments.length), Math.min(900, 12000 / state.moments.length));
};
$("search").oninput = soon(showList, 150);
for (const tab of $("tabs").children) {
  tab.onclick = () => {
    for (const other of $("tabs").children) other.setAttribute("aria-pressed", other === tab);
    [state.list, $("search").value] = [tab.dataset.list, ""];
    showList();
  };
}
addEventListener("keydown", (event) => {
  const stops = [$("search"), ...$("list").querySelectorAll("a")];
  const at = stops.indexOf(document.activeElement);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const isSlash = event.key === "/" && !event.target.closest("input, textarea, dialog");
  const next = isSlash ? stops[0] : step && at >= 0 && stops[at + step];
  if (next) {
    event.preventDefault();
    next.focus();
  }
});

function open() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    remember(token);
    history.replaceState(null, "", location.pathname);
  }
  refresh();
}

addEventListener("hashchange", open);
open();
watch(soon(refresh, 400));
