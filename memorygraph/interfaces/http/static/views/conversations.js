// What the hooks have told in the latest conversations, and what that cost.

import { retire } from "../actions.js";
import { serverTime } from "../api.js";
import { minute } from "../dates.js";
import { button, el } from "../dom.js";
import { mayChange, showMore } from "../state.js";
import { counted, memories as counting, number } from "../words.js";
import { action, badge, facts, faint, heading, kind, mention, projectName } from "./parts.js";

const CHARACTERS_IN_A_TOKEN = 4;
const OCCASIONS = {
  start: "At the start",
  prompt: "For a prompt",
  read: "On reading a file",
  edit: "On an edit",
  intent: "To stop a command",
  command: "After a command",
  failure: "After an error",
  stop: "At the end of a turn",
};

export function conversations({ conversations: found, memories, limit }) {
  return [
    heading("Conversations"),
    faint(
      found.length
        ? "What the hooks told your agents unasked. Retire a memory that misleads, and they tell it no more."
        : "The hooks have told nothing here in the last 30 days.",
    ),
    found.map((tellings, place) => conversation(tellings, memories, place === 0)),
    found.length === limit && button("Earlier conversations", () => showMore("conversations")),
  ];
}

const cost = (characters) =>
  `${counted(characters, "character")}, about ${counted(Math.ceil(characters / CHARACTERS_IN_A_TOKEN), "token")}`;

function conversation(tellings, memories, isOpen) {
  const { at, client, project } = tellings[0];
  const named = new Set(tellings.flatMap((each) => Object.keys(each.memories)));
  const characters = tellings.reduce((sum, each) => sum + each.characters, 0);
  const where = project ? ` in ${projectName(project)}` : "";
  return el(
    "details",
    { class: "card", "data-key": at, open: isOpen },
    el("summary", {}, `${minute(at)}, ${client}${where}: ${counting(named.size)}, ${cost(characters)}`),
    tellings.map((each) => telling(each, memories)),
  );
}

function telling({ at, occasion, characters, memories: sizes }, memories) {
  const rows = Object.entries(sizes).map(([key, size]) => row(key, memories[key], size, at));
  return [
    el("h2", {}, `${OCCASIONS[occasion] ?? occasion}: ${cost(characters)}`),
    rows.length ? el("ul", { class: "plain lines log" }, rows) : faint("It named no memory."),
  ];
}

function row(key, memory, size, at) {
  const isEdited = memory && Date.parse(memory.updated_at) > Date.parse(at);
  const isRetired = memory?.valid_until && Date.parse(memory.valid_until) <= serverTime();
  return el(
    "li",
    { "data-key": key },
    el(
      "div",
      {},
      memory ? mention(memory.id, memory.title) : `A memory that is gone (${key})`,
      facts(memory && kind(memory.type), `${number(size)} characters`, isEdited && "changed since"),
    ),
    isRetired && badge("retired"),
    memory &&
      !isRetired &&
      mayChange() &&
      action("Retire", () => retire(memory), {
        class: "small",
        "aria-label": `Retire ${memory.title}`,
      }),
  );
}
