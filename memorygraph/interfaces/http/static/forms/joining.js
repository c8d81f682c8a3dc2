// The forms that join a memory to another: by a link, or by merging the two.

import { link, merge } from "../actions.js";
import { startOf } from "../dates.js";
import { el, options } from "../dom.js";
import { faint } from "../views/parts.js";
import { COMMON_LINKS, PHRASES } from "../words.js";
import { openDialog, valuesIn } from "./dialog.js";
import { draftOf } from "./drafts.js";
import { picker } from "./picker.js";

// What a memory of some type most often has to say of another.
const USUAL = { problem: "is solved by", error: "is solved by", solution: "solves", fix: "solves" };

export function chooseLink(memory) {
  const draft = draftOf(`link ${memory.id}`);
  const {
    says = USUAL[memory.type] ?? "is related to",
    find,
    context,
    since,
  } = draft.read()?.values ?? {};
  const others = picker(memory, find);
  const group = (label, types) =>
    el(
      "optgroup",
      { label },
      options(
        types.flat().map((words) => [words, words]),
        says,
      ),
    );
  const phrases = Object.values(PHRASES);
  const sentence = el("p", { class: "sentence wide", "aria-live": "polite" });
  const form = openDialog({
    title: "Link",
    verb: "Link",
    draft,
    body: [
      el(
        "label",
        { class: "wide" },
        "This memory",
        el(
          "select",
          { name: "says" },
          group("Common", phrases.slice(0, COMMON_LINKS)),
          group("Others", phrases.slice(COMMON_LINKS)),
        ),
      ),
      others.fields,
      el(
        "label",
        {},
        "Context: when or why it holds",
        el("input", { name: "context", value: context, autocomplete: "off" }),
      ),
      el("label", {}, "True since", el("input", { name: "since", type: "date", value: since })),
      sentence,
    ],
    submit(values) {
      const type = Object.keys(PHRASES).find((name) => PHRASES[name].includes(values.says));
      const ends = [memory.id, others.chosen(values).id];
      const [source, target] = PHRASES[type][0] === values.says ? ends : ends.toReversed();
      return link(source, type, target, {
        context: values.context,
        valid_from: startOf(values.since),
      });
    },
  });
  const spellOut = () => {
    const values = valuesIn(form);
    sentence.replaceChildren(
      `“${memory.title}” `,
      el("b", {}, values.says),
      values.other ? ` “${others.chosen(values).title}”` : " …",
    );
  };
  form.addEventListener("input", spellOut);
  spellOut();
}

export function chooseMerge(memory) {
  const others = picker(memory);
  openDialog({
    title: `Merge another memory into “${memory.title}”`,
    verb: "Merge",
    body: [
      others.fields,
      faint(
        "This memory keeps its text, and gains the other's links, tags and files. The other's text joins its versions.",
      ),
    ],
    submit: (values) => merge(memory, others.chosen(values)),
  });
}
