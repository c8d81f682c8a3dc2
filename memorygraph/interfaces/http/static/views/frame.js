// The whole page: the header, the list, what is being read, and the date.

import { keepCredential } from "../api.js";
import { $, button, el } from "../dom.js";
import { draftKeys, draftLabel } from "../forms/drafts.js";
import { write } from "../forms/editor.js";
import { address, mayChange, state, toScreen, update } from "../state.js";
import { changes } from "./changes.js";
import { conversations } from "./conversations.js";
import { filters } from "./filters.js";
import { list } from "./list.js";
import { memory } from "./memory.js";
import { missing } from "./missing.js";
import { overview } from "./overview.js";
import { action, faint, heading } from "./parts.js";
import { review } from "./review.js";
import { rules } from "./rules.js";
import { signIn } from "./sign-in.js";
import { story } from "./story.js";
import { timeBar } from "./time-bar.js";

const PAGES = { overview, memory, missing, story, rules, conversations, review, changes };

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
  const attributes = { "data-key": `failure ${state.view.memory}` };
  return el("article", attributes, heading("This cannot be shown"), el("p", {}, error.message));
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
  const { screen, memory: id, file } = state.view;
  const link = (name, label) =>
    el(
      "a",
      {
        href: address(toScreen(name)),
        class: name,
        "aria-current": !id && !file && screen === name && "page",
      },
      label,
    );
  return el(
    "nav",
    { "aria-label": "Screens" },
    link("", "Overview"),
    link("list", "Memories"),
    link("rules", "Rules"),
    !state.viewer.user && link("conversations", "Conversations"),
    link("review", "Review"),
    state.viewer.may_write && link("changes", "Changes"),
  );
}

function signedIn({ user, role, tenant, has_tenants }) {
  const signOut = () => {
    // The next person at this computer could read them.
    const drafts = draftKeys();
    if (drafts.length && !confirm("Signing out discards your unsaved drafts.")) return;
    for (const key of drafts) localStorage.removeItem(key);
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
  const { text, takeBack } = state.toast ?? {};
  return el(
    "div",
    { id: "toast", role: "status", "data-key": "toast" },
    text && [
      el("span", {}, text),
      takeBack && mayChange() && action("Undo", takeBack, { class: "undo", "data-key": "undo" }),
      button("×", () => update({ toast: null }), { "aria-label": "Close this message" }),
    ],
  );
}
