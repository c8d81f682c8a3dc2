// Finds another memory. Nothing is chosen until the person chooses it.

import { call } from "../api.js";
import { el } from "../dom.js";
import { withId } from "../sources.js";
import { factsOf, faint } from "../views/parts.js";

const TYPING_MILLISECONDS = 200;
const OFFERED = 8;
const SEARCHED = 30;

// Gives the picker's `fields`, and `chosen`, which gives the memory or complains.
export function picker(own, query = "") {
  const results = el("div", {
    class: "choices wide",
    role: "radiogroup",
    "aria-label": "Memories found",
  });
  const box = el("input", {
    name: "find",
    type: "search",
    value: query,
    autocomplete: "off",
    oninput,
    onkeydown,
  });
  let offered = [];
  let typing;

  async function search() {
    const asked = box.value;
    let trouble = "No other memory found.";
    const found = await candidates(asked.trim()).catch((error) => {
      trouble = error.message;
      return [];
    });
    if (asked !== box.value) return;
    offered = found.filter((memory) => memory.id !== own.id).slice(0, OFFERED);
    results.replaceChildren(...(offered.length ? offered.map(choice) : [faint(trouble)]));
  }

  function oninput() {
    results.replaceChildren();
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_MILLISECONDS);
  }

  function onkeydown(event) {
    if (event.key === "Escape") {
      // A search box would only empty itself.
      event.preventDefault();
      box.closest("dialog").close();
    }
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    results.querySelector("input")?.focus();
  }

  function chosen({ other }) {
    if (!other) throw new Error("Choose one of the memories that were found.");
    return offered.find((memory) => memory.id === other);
  }

  search();
  return { fields: [el("label", { class: "wide" }, "Find a memory", box), results], chosen };
}

const choice = (memory) =>
  el(
    "label",
    {},
    el("input", { type: "radio", name: "other", value: memory.id }),
    el("span", {}, el("span", { class: "title" }, memory.title), factsOf(memory)),
  );

// An id comes first, then an exact title, then titles that hold the text, and then the rest.
async function candidates(text) {
  const [named, recalled, listed] = await Promise.all([
    withId(text),
    text ? call("recall_memories", { query: text, limit: SEARCHED }) : { hits: [] },
    call("list_memories", { words: text, limit: SEARCHED }),
  ]);
  const rank = ({ title }) => {
    if (title.toLowerCase() === text.toLowerCase()) return 0;
    return title.toLowerCase().includes(text.toLowerCase()) ? 1 : 2;
  };
  const found = [...recalled.hits.map((hit) => hit.memory), ...listed.memories].sort(
    (a, b) => rank(a) - rank(b),
  );
  return [...new Map([...named, ...found].map((memory) => [memory.id, memory])).values()];
}
