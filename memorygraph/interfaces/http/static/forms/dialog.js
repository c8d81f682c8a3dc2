// A form in a dialog. It sends once at a time, and stays open with the reason if that fails.

import { say } from "../actions.js";
import { button, el } from "../dom.js";
import { update } from "../state.js";
import { notice } from "../views/parts.js";

export const valuesIn = (form) => Object.fromEntries(new FormData(form));

// With a `draft`, the values are kept as they are typed, along with whatever `extra` gives.
export function openDialog({ title, verb, body, submit, draft, extra = () => ({}) }) {
  const complaint = el("p", { role: "alert" });
  const close = () => dialog.close();
  const discard = () => {
    draft.drop();
    close();
  };
  const keep = () => draft?.keep({ values: valuesIn(form), ...extra() });
  const fields = el(
    "fieldset",
    {},
    el("div", { class: "fields" }, draft?.read() && notice("This is your unsaved draft."), body),
    complaint,
    el(
      "div",
      { class: "row" },
      draft && button("Discard", discard, { class: "danger" }),
      button(draft ? "Close" : "Cancel", close),
      el("button", { class: "primary" }, verb),
    ),
  );

  async function onsubmit(event) {
    event.preventDefault();
    if (fields.disabled) return;
    const [values, focused] = [valuesIn(form), document.activeElement];
    const sent = JSON.stringify(draft?.read());
    fields.disabled = true;
    complaint.textContent = "";
    try {
      await submit(values);
      // During a slow reply, the form may have been closed, opened again and typed into.
      if (JSON.stringify(draft?.read()) === sent) draft?.drop();
      close();
      update();
    } catch (error) {
      fields.disabled = false;
      complaint.textContent = error.message;
      if (!dialog.open) return say(`Not saved. ${error.message}`);
      keep();
      (form.querySelector(".conflict button") ?? focused).focus();
    }
  }

  const form = el("form", { onsubmit, oninput: keep }, el("h2", {}, title), fields);
  const dialog = el("dialog", { "aria-label": title }, form);
  dialog.addEventListener("close", () => {
    dialog.remove();
    update();
  });
  document.body.append(dialog);
  dialog.showModal();
  return form;
}
