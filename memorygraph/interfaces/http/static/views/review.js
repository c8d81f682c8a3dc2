// The review's findings, each with the ways to settle it.

import { confirm, link, merge, retire, say } from "../actions.js";
import { call } from "../api.js";
import { day } from "../dates.js";
import { button, el } from "../dom.js";
import { refresh } from "../loading.js";
import { go, mayChange, state, update } from "../state.js";
import { counted, memories } from "../words.js";
import { action, facts, faint, heading, kind, mention } from "./parts.js";

const HEADINGS = {
  twin: "Twins",
  rival: "Rivals",
  fix: "A likely fix",
  stale: "May be stale",
  secret: "A secret",
  rule: "A captured rule",
};
const REDACTED = "Redacted, also in its history and the backups. Revoke the secret too.";

export function review({ findings, total, reviewed, without_meaning }) {
  if (!findings)
    return [
      heading("Review"),
      faint("A review is about the present. Press Now to see its findings."),
    ];
  const shown = findings.length < total ? ` The likeliest ${findings.length} are shown.` : "";
  return [
    heading("Review"),
    el("p", {}, `${counted(total, "finding")} among ${memories(reviewed)}.${shown}`),
    without_meaning > 0 &&
      faint(`${memories(without_meaning)} could be compared only by their words.`),
    el(
      "p",
      {},
      button("Show dismissed findings", () => go({ dismissed: state.view.dismissed ? "" : "yes" }), {
        class: "small",
        "aria-pressed": String(Boolean(state.view.dismissed)),
      }),
    ),
    findings.map(finding),
  ];
}

function finding(found) {
  const [first, second] = found.memories;
  const isPair = found.kind === "twin" || found.kind === "rival";
  const settle = ([label, work]) =>
    action(label, () => work().then(() => takeOff(found)), { class: "small" });
  const excerpt = (memory, other) =>
    el(
      "div",
      { class: "excerpt" },
      el("h3", {}, mention(memory.id, memory.title)),
      facts(kind(memory.type), day(memory.valid_from)),
      el("p", { class: "verbatim" }, memory.text),
      mayChange() && isPair && el("div", { class: "row" }, waysToKeep(memory, other).map(settle)),
    );
  const dismissal = found.is_dismissed
    ? action("Bring back", () => dismiss(found, true), { class: "small" })
    : settle(["Dismiss", () => dismiss(found, false)]);
  return el(
    "div",
    { class: "card finding", "data-key": found.ids.join() },
    el("h2", {}, HEADINGS[found.kind], found.is_dismissed && " (dismissed)"),
    faint(found.reason),
    el("div", { class: "columns" }, excerpt(first, second), second && excerpt(second, first)),
    mayChange() &&
      el("div", { class: "row" }, otherWays(found.kind, first, second).map(settle), dismissal),
  );
}

const waysToKeep = (kept, other) => [
  ["Merge the other into this", () => merge(kept, other)],
  ["This replaces the other", () => link(kept.id, "REPLACES", other.id)],
  ["Retire this", () => retire(kept)],
];

function otherWays(findingKind, first, second) {
  return {
    twin: [["Link as similar", () => link(first.id, "SIMILAR_TO", second.id)]],
    rival: [["Link as contradicting", () => link(first.id, "CONTRADICTS", second.id)]],
    fix: [
      ["Link: the first solves the second", () => link(first.id, "SOLVES", second.id)],
      ["Retire the problem", () => retire(second)],
    ],
    stale: [
      ["Still true", () => confirm(first)],
      ["Retire", () => retire(first)],
    ],
    rule: [
      ["Confirm it", () => confirm(first)],
      ["Drop it", () => retire(first)],
    ],
    // Only the operator, who has no user name, may rewrite the backups.
    secret: state.viewer.user ? [] : [["Redact and purge it", () => redact(first)]],
  }[findingKind];
}

async function dismiss(found, undo) {
  await call("dismiss_finding", { ids: found.ids, kind: found.kind, undo });
  if (undo) say("The finding is back.");
  else say("Dismissed.", () => dismiss(found, true));
  refresh();
}

async function redact(memory) {
  await call("redact_memories", { ids: [memory.id] });
  say(REDACTED);
}

// The next review may take a while, and a settled finding need not wait for it.
function takeOff(found) {
  const shown = state.loaded.page?.data;
  if (!shown?.findings?.includes(found)) return;
  shown.findings = shown.findings.filter((each) => each !== found);
  shown.total -= 1;
  update();
}
