// The explorer's one state. Its `view` is what the address says.

export const ALL_PROJECTS = "*";
export const NO_PROJECT = "(none)";

const TEXTS = [
  "project",
  "screen",
  "memory",
  "file",
  "of",
  "dismissed",
  "q",
  "type",
  "tag",
  "source",
  "state",
  "sort",
  "page",
  "date",
  "raw",
];
// The graph's expanded memories, and an entry for each time that more of something was asked for.
const LISTS = ["expand", "more"];

export const state = {
  view: readAddress(),
  // Who is signed in. If the server has refused the credential, `refusal` tells how.
  viewer: null,
  refusal: null,
  isOffline: false,
  // By the names in sources.js: { question, data, error, isLoading }.
  loaded: {},
  // What was just done: { text, takeBack }. That function, if there is one, undoes it.
  toast: null,
  isPlaying: false,
  // The graph's zoom, once a person has chosen one. Until then it fits its frame.
  zoom: null,
};

let listener = () => {};

export function onUpdate(callback) {
  listener = callback;
}

export function update(changes = {}) {
  Object.assign(state, changes);
  listener();
}

export function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const view = {};
  for (const name of TEXTS) view[name] = given.get(name) ?? "";
  for (const name of LISTS) view[name] = given.getAll(name);
  if (!/^\d{4}-\d\d-\d\d$/.test(view.date) || Number.isNaN(Date.parse(view.date))) view.date = "";
  return view;
}

// The address of the present view with some changes.
export function address(changes) {
  const parts = new URLSearchParams();
  for (const [name, value] of Object.entries({ ...state.view, ...changes })) {
    for (const each of [value].flat().filter(Boolean)) parts.append(name, each);
  }
  return `#${parts}`;
}

export const toScreen = (screen) => ({
  screen,
  memory: "",
  file: "",
  of: "",
  dismissed: "",
  expand: [],
  more: [],
});
export const toMemory = (memory) => ({ ...toScreen(""), memory });
// `of` is the file's project.
export const toFile = (file, of) => ({ ...toScreen(""), file, of });
export const toList = (filters) => ({
  ...toScreen("list"),
  q: "",
  type: "",
  tag: "",
  source: "",
  state: "",
  page: "",
  ...filters,
});

// With `replace`, Back skips the view that is left.
export function go(changes, { replace = false } = {}) {
  if (replace) history.replaceState(history.state, "", address(changes));
  else history.pushState(null, "", address(changes));
  update({ view: readAddress() });
}

export const showMore = (what) => go({ more: [...state.view.more, what] }, { replace: true });
export const timesMore = (view, what) => view.more.filter((each) => each === what).length;

// Nobody changes the past.
export const mayChange = () => state.viewer.may_write && !state.view.date;
