// The whole page: the header, the list, what is being read, and the date.

import { undo } from "../actions.js";
import { keepCredential } from "../api.js";
import { $, button, el } from "../dom.js";
import { draftLabel } from "../forms/drafts.js";
import { write } from "../forms/editor.js";
import { address, mayChange, state, toScreen, update } from "../state.js";
import { changes } from "./changes.js";
import { filters } from "./filters.js";
import { list } from "./list.js";
import { memory } from "./memory.js";
import { overview } from "./overview.js";
import { action, faint, heading } from "./parts.js";
import { review } from "./review.js";
import { signIn } from "./sign-in.js";
import { timeBar } from "./time-bar.js";

const PAGES = { overview, memory, review, changes };

export function frame() {
  if (!state.viewer) {
    const waiting = el("div", {}, faint("Loading…"));
    return [
      header(),
      el("main", { class: "alone" }, state.refusal ? signIn(state.refusal) : waiting),
    ];
  }
  // A narrow window has room for only one of the two.
  const pane = state.view.screen === "list" && !state.view.memory ? "list" : "page";
  return [
    header(),
    el("section", { id: "browse", "aria-label": "Memories", "data-pane": pane }, filters(), list()),
    el(
      "main",
      { "data-pane": pane, "aria-busy": String(state.loaded.page.isLoading) },
      page(state.loaded.page),
    ),
    timeBar(),
  ];
}

function page({ data, error }) {
  if (data)
    return el("article", { "data-key": data.key, class: data.kind }, PAGES[data.kind](data));
  if (!error) return el("div", {}, faint("Loading…"));
  const { date, memory: id } = state.view;
  let words = ["This cannot be shown", error.message];
  if (error.status === 404 && date)
    words = ["Not there on this date", `There was no such memory on ${date}.`];
  else if (error.status === 404)
    words = ["No such memory", "It was deleted, or it is not shared with you."];
  return el("article", { "data-key": `memory ${id}` }, heading(words[0]), el("p", {}, words[1]));
}

function header() {
  const { viewer, isOffline } = state;
  return el(
    "header",
    {},
    viewer &&
      button("Skip to the page", () => $("main h1")?.focus(), {
        class: "skip",
        "data-key": "skip",
      }),
    el("span", { class: "brand" }, el("img", { src: "static/icon.svg", alt: "" }), "MemoryGraph"),
    viewer && screens(),
    viewer &&
      mayChange() &&
      button(draftLabel("new", "New memory"), () => write(), { class: "primary" }),
    viewer?.user && signedIn(viewer),
    isOffline &&
      el(
        "p",
        { class: "offline", role: "alert" },
        "The server does not answer. This page will catch up when it is back.",
      ),
    toast(),
  );
}

function screens() {
  const { screen, memory: id } = state.view;
  const link = (name, label) =>
    el(
      "a",
      {
        href: address(toScreen(name)),
        class: name,
        "aria-current": !id && screen === name && "page",
      },
      label,
    );
  return el(
    "nav",
    { "aria-label": "Screens" },
    link("", "Overview"),
    link("list", "Memories"),
    link("review", "Review"),
    state.viewer.may_write && link("changes", "Changes"),
  );
}

function signedIn({ user, role, tenant, has_tenants }) {
  const signOut = () => {
    keepCredential("");
    location.reload();
  };
  const about = has_tenants ? `${role} in ${tenant}` : role;
  return el(
    "div",
    { class: "viewer", "data-key": "viewer" },
    el("span", {}, el("b", {}, user), ` (${about})`),
    button("Sign out", signOut),
  );
}

function toast() {
  const { text, change } = state.toast ?? {};
  return el(
    "div",
    { id: "toast", role: "status", "data-key": "toast" },
    text && [
      el("span", {}, text),
      change &&
        mayChange() &&
        action("Undo", () => undo(change), { class: "undo", "data-key": change.id }),
      button("×", () => update({ toast: null }), { "aria-label": "Close this message" }),
    ],
  );
}
