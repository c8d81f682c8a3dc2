// Keeps what was typed into a form, in this browser and for this person, until it is saved.

import { state } from "../state.js";

const owner = () => ["draft", location.pathname, state.viewer.tenant, state.viewer.user];

// The keys under which this person's drafts are kept.
export function draftKeys() {
  const beginning = `${JSON.stringify(owner()).slice(0, -1)},`;
  return Object.keys(localStorage).filter((key) => key.startsWith(beginning));
}

export function draftOf(form) {
  const key = JSON.stringify([...owner(), form]);
  return {
    read: () => JSON.parse(localStorage.getItem(key)),
    keep: (draft) => localStorage.setItem(key, JSON.stringify(draft)),
    drop: () => localStorage.removeItem(key),
  };
}

// The label of the button that opens a form.
export const draftLabel = (form, label) => (draftOf(form).read() ? `${label} (draft)` : label);
