// Changes the store, says what was done, and offers to take it back.

import { call } from "./api.js";
import { $ } from "./dom.js";
import { refresh } from "./loading.js";
import { go, state, toMemory, update } from "./state.js";
import { counted } from "./words.js";

const UNDO_MILLISECONDS = 15_000;

// An offer to undo ends with its message, so that no key takes back what is long forgotten.
export function say(text, takeBack = null) {
  const toast = { text, takeBack };
  const expire = () => {
    if (state.toast !== toast) return;
    if ($("#toast").matches(":hover, :focus-within")) setTimeout(expire, UNDO_MILLISECONDS);
    else update({ toast: null });
  };
  if (takeBack) setTimeout(expire, UNDO_MILLISECONDS);
  update({ toast });
}

// Runs an operation, and tells of it with the words in `done`.
export async function change(operation, args, done) {
  const written = await call(operation, args);
  const notes = [written.changed === false ? "That was so already." : done];
  if (written.redacted?.length) {
    notes.push(
      `What looked like a secret (${written.redacted.join(", ")}) was stored as [REDACTED].`,
    );
  }
  const entry = written.changed && (await logged(operation, written.id));
  say(notes.join(" "), entry ? () => undo(entry) : null);
  refresh();
  return written;
}

// The entry that an operation has just made in the log of changes.
async function logged(operation, id) {
  const log = await call("list_changes", { memory: id, limit: 5 }).catch(() => null);
  return log?.changes.find((entry) => entry.operation === operation);
}

// Makes a button's handler, which ignores clicks while it works, and reports a failure.
export function attempt(action) {
  return async ({ currentTarget, detail: clicks }) => {
    if (clicks > 1 || currentTarget.isBusy) return;
    currentTarget.isBusy = true;
    try {
      await action();
    } catch (error) {
      say(error.message);
    }
    currentTarget.isBusy = false;
  };
}

export const edit = (memory, fields, done) =>
  change("update_memory", { memory_id: memory.id, ...fields }, done);
export const confirm = (memory) => edit(memory, { confirm: true }, "Confirmed.");
export const retire = (memory) =>
  edit(memory, { valid_until: "now" }, `Retired “${memory.title}”.`);

export const link = (source, type, target, more = {}) =>
  change(
    "create_relationship",
    { from_memory_id: source, relationship_type: type, to_memory_id: target, ...more },
    type === "REPLACES" ? "Linked. The replaced memory is now superseded." : "Linked.",
  );

export const merge = (kept, other) =>
  change(
    "merge_memories",
    { memory_id: kept.id, others: [other.id] },
    `Merged “${other.title}” into “${kept.title}”.`,
  );

export async function undo(entry) {
  const conflicts = [];
  const broughtBack = [];
  let part;
  do {
    part = await call("undo", { changes: [entry.id] });
    conflicts.push(...part.conflicts);
    broughtBack.push(...part.brought_back);
  } while (!part.is_finished);
  const left = `${counted(conflicts.length, "thing")} could not be undone: ${conflicts.slice(0, 3).join(" ")}`;
  say(conflicts.length ? left : "Undone.");
  if (entry.operation === "delete_memory" && broughtBack.length) go(toMemory(broughtBack[0].id));
  await refresh();
}
