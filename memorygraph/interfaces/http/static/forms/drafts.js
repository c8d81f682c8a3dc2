// Keeps what was typed into a form, in this browser and for this person, until it is saved.

import { state } from "../state.js";

export function draftOf(form) {
  const { tenant, user } = state.viewer;
  const key = JSON.stringify(["draft", location.pathname, tenant, user, form]);
  return {
    read: () => JSON.parse(localStorage.getItem(key)),
    keep: (draft) => localStorage.setItem(key, JSON.stringify(draft)),
    drop: () => localStorage.removeItem(key),
  };
}

// The label of the button that opens a form.
export const draftLabel = (form, label) => (draftOf(form).read() ? `${label} (draft)` : label);
