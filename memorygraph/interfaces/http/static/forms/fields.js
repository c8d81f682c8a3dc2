// The fields of a memory that a person can change. In a form, every value is text.

import { day, startOf } from "../dates.js";
import { el, options } from "../dom.js";
import { state } from "../state.js";
import { spaced } from "../words.js";

const same = (text) => text;
const parts = (separator) => (text) =>
  text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);
const commaList = (label) => ({
  label,
  hint: "with commas between",
  inContext: true,
  show: (items) => items.join(", "),
  read: parts(","),
});

const lineList = (label, hint) => ({
  label,
  hint,
  isWide: true,
  rows: 2,
  show: (items) => items.join("\n"),
  read: parts("\n"),
});
const share = (label) => ({
  label,
  hint: "0 to 1",
  attributes: { type: "number", min: 0, max: 1, step: "any", required: true },
  read: Number,
});

// `show` turns a stored value into text, and `read` turns it back.
export const FIELDS = {
  title: { label: "Title", isWide: true },
  content: { label: "Content", isWide: true, rows: 10, attributes: { required: true } },
  summary: { label: "Summary", isWide: true },
  type: {
    label: "Type",
    choices: () => state.viewer.memory_types.map((type) => [type, spaced(type)]),
  },
  tags: { ...commaList("Tags"), inContext: false },
  project: { label: "Project", hint: "blank for none", attributes: { list: "projects" } },
  scope: {
    label: "Scope",
    choices: () => [
      ["project", "This project"],
      ["user", "Me, in every project"],
    ],
  },
  visibility: {
    label: "Visibility",
    inContext: true,
    needsTenants: true,
    choices: () => [
      ["project", "Its project"],
      ["team", "A team"],
      ["public", "Everyone"],
      ["private", "Its author only"],
    ],
  },
  team_id: { label: "Team", inContext: true, needsTenants: true },
  importance: share("Importance"),
  confidence: share("Confidence"),
  pinned: {
    label: "Pinned",
    choices: () => [
      ["no", "No"],
      ["yes", "Yes"],
    ],
    show: (is) => (is ? "yes" : "no"),
    read: (text) => text === "yes",
  },
  valid_from: {
    label: "True since",
    isFixed: true,
    attributes: { type: "date" },
    show: day,
    read: startOf,
  },
  valid_until: { label: "Retired from", attributes: { type: "date" }, show: day, read: startOf },
  files_involved: { ...lineList("Files", "one on each line"), inContext: true, read: parts(/\n|, /) },
  forbids: lineList("Forbids", "commands to stop, one on each line"),
  languages: commaList("Languages"),
  frameworks: commaList("Frameworks"),
  technologies: commaList("Technologies"),
};

export function valuesOf(memory) {
  const values = {};
  for (const [name, { inContext, show = String }] of Object.entries(FIELDS)) {
    const value = inContext ? memory.context?.[name] : memory[name];
    // A browser's fields know only one kind of line end.
    values[name] = value == null ? "" : show(value).replaceAll(/\r\n?/g, "\n");
  }
  return values;
}

// The arguments that give the named fields these values.
export function argumentsFor(values, names) {
  const args = {};
  for (const name of names) {
    const { inContext, read = same } = FIELDS[name];
    if (inContext) args.context = { ...args.context, [name]: read(values[name]) };
    else args[name] = read(values[name]);
  }
  return args;
}

export function field(name, value = "") {
  const { label, hint, isWide, rows, choices, attributes } = FIELDS[name];
  let control = el("input", { name, value, autocomplete: "off", ...attributes });
  if (rows) control = el("textarea", { name, rows, ...attributes }, value);
  if (choices) control = el("select", { name }, options(choices(), value));
  const caption = el("span", {}, label, hint && el("span", { class: "faint" }, ` ${hint}`));
  return el("div", { class: isWide && "wide" }, el("label", {}, caption, control));
}
