// What is known of a memory that is not there.

import { undo } from "../actions.js";
import { minute } from "../dates.js";
import { el } from "../dom.js";
import { mayChange, state } from "../state.js";
import { action, heading, mention } from "./parts.js";

// `deletion` is its entry in the log of changes, and `successor` the handoff that stands now.
export function missing({ deletion, successor }) {
  const page = (title, ...words) => [heading(title), el("p", {}, words)];
  if (deletion?.operation === "keep_handoff") {
    return page(
      "This handoff was replaced",
      `A later one took its place on ${minute(deletion.at)}. `,
      successor && ["The latest is ", mention(successor.id, successor.title), "."],
    );
  }
  if (deletion) {
    return [
      page("This memory was deleted", `${minute(deletion.at)}: ${deletion.summary}`),
      mayChange() &&
        deletion.operation === "delete_memory" &&
        action("Bring it back", () => undo(deletion)),
    ];
  }
  if (state.view.date)
    return page("Not there on this date", `There was no such memory on ${state.view.date}.`);
  return page(
    "No such memory",
    "It was deleted, it was a handoff that a later one replaced, or it is not shared with you.",
  );
}
