// Keeps the scroll positions and the focus: through a drawing, and until a person comes back.

import { $ } from "./dom.js";
import { state } from "./state.js";

// By entry of the browser's history: { top, link }. The link is the one that had the focus.
const places = new Map();
// By the list's question, how far it was scrolled.
const listTops = new Map();

let shown = { visit: null, page: null, list: null };
let firstVisit = null;
// The place to go back to, once its page and its list have loaded.
let awaited = null;

const rows = () => [...document.querySelectorAll("#list a")];

function visit() {
  if (!history.state?.visit) history.replaceState({ visit: Math.random() }, "");
  return history.state.visit;
}

function remember(changes) {
  if (!awaited && visit() === shown.visit)
    places.set(shown.visit, { ...places.get(shown.visit), ...changes });
}

document.addEventListener(
  "scroll",
  ({ target }) => {
    if (target === $("main")) remember({ top: target.scrollTop });
    if (target === shown.list && target.checkVisibility())
      listTops.set(target.dataset.key, target.scrollTop);
  },
  { capture: true },
);

document.addEventListener("focusin", ({ target }) => {
  const area = ["#list", "main"].find((name) => target.matches(`${name} a`));
  remember({ link: area && { area, address: target.getAttribute("href") } });
});

export function keepingPlace(draw) {
  const focused = document.activeElement;
  const row = rows().indexOf(focused);
  draw();
  // A node that is moved loses the focus too.
  if (focused !== document.activeElement) {
    const neighbour = row >= 0 && (rows()[row] ?? rows().at(-1));
    (focused.isConnected ? focused : neighbour || $("main h1"))?.focus({ preventScroll: true });
  }
  placeList();
  placePage();
}

function placeList() {
  const list = $("#list");
  const isReady = list?.checkVisibility() && !state.loaded.list.isLoading;
  if (isReady && list !== shown.list) list.scrollTop = listTops.get(list.dataset.key) ?? 0;
  shown.list = isReady ? list : null;
}

function placePage() {
  const page = $("main > *")?.dataset.key;
  firstVisit ??= visit();
  if (visit() !== shown.visit) awaited = places.get(visit());
  const isNewPage = page !== shown.page;
  const isFollowed = Boolean(shown.page) || visit() !== firstVisit;
  shown = { ...shown, visit: visit(), page };
  if (isNewPage) begin(isFollowed && !awaited?.link);
  const isLoading = ["page", "list", "graph"].some((name) => state.loaded[name]?.isLoading);
  if (awaited && !isLoading) comeBack();
}

// Another page begins at its top, and takes the focus unless someone is using a field.
function begin(takesFocus) {
  $("main").scrollTop = 0;
  if ($("main [autofocus]")) $("main [autofocus]").focus();
  else if (takesFocus && !document.activeElement.matches("input, select")) $("main h1")?.focus();
}

function comeBack() {
  const { top = 0, link } = awaited;
  $("main").scrollTop = top;
  if (link) $(`${link.area} a[href="${CSS.escape(link.address)}"]`)?.focus({ preventScroll: true });
  awaited = null;
}
