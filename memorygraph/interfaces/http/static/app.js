// Draws the page from the state, and lets the address, the keys and the server change that state.

import { isSendable, keepCredential, watch } from "./api.js";
import { $, el, patch } from "./dom.js";
import { loadMissing, refreshSoon, start } from "./loading.js";
import { keepingPlace } from "./places.js";
import { go, onUpdate, readAddress, state, toScreen, update } from "./state.js";
import { frame } from "./views/frame.js";
import { placeGraph } from "./views/graph.js";

function draw() {
  loadMissing();
  // Their drafts are kept, and whoever signs in next must not see them.
  if (state.refusal) document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  keepingPlace(() => patch($("#app"), el("div", {}, frame())));
  document.title = [$("main h1")?.textContent, "MemoryGraph"].filter(Boolean).join(" · ");
  placeGraph();
}

// `memorygraph ui` prints an address with a token, which must not stay in the history.
function takeToken() {
  const parts = new URLSearchParams(location.hash.slice(1));
  if (!parts.has("token")) return false;
  if (isSendable(parts.get("token"))) keepCredential(parts.get("token"));
  parts.delete("token");
  history.replaceState(history.state, "", `#${parts}`);
  return true;
}

addEventListener("hashchange", () => {
  const hasToken = takeToken();
  update({ view: readAddress(), isPlaying: false, toast: null, zoom: null });
  if (hasToken) start();
});

addEventListener("resize", () => update());

// Another tab has signed in or out.
addEventListener("storage", ({ key }) => {
  if (key?.startsWith("credential")) location.reload();
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || !state.viewer || event.target.closest("input, textarea, dialog")) return;
  event.preventDefault();
  if (!$("#search").checkVisibility()) go(toScreen("list"));
  $("#search").select();
});

addEventListener("keydown", (event) => {
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
  if (isUndo && !event.target.closest("input, textarea, dialog")) $("#toast .undo")?.click();
});

takeToken();
onUpdate(draw);
update();
await start();
watch(refreshSoon);
