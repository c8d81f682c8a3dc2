// The date that the whole page shows, and the replay of the days on which something changed.

import { pause } from "../api.js";
import { today } from "../dates.js";
import { button, el } from "../dom.js";
import { go, state, update } from "../state.js";

const STEP_MILLISECONDS = 1200;

// The days to step through, in order. The present is among them as "".
function stops() {
  const days = state.loaded.moments?.data ?? [];
  return [...days.filter((date) => date < today()), "", ...days.filter((date) => date > today())];
}

// The last stop that is not after the date shown, or -1.
const position = () =>
  stops().findLastIndex((date) => (date || today()) <= (state.view.date || today()));
// A journey through time is one step back, however many days it passes.
const travel = (date) => go({ date, page: "" }, { replace: Boolean(state.view.date) });

function choose(date) {
  state.isPlaying = false;
  travel(date);
}

let latestReplay = 0;

async function replay() {
  const mine = ++latestReplay;
  const hasNext = () => position() < stops().length - 1;
  state.isPlaying = true;
  if (state.view.date && hasNext()) update();
  else travel(stops()[0]);
  while (hasNext()) {
    await pause(STEP_MILLISECONDS);
    if (!state.isPlaying || mine !== latestReplay) return;
    if (!state.loaded.page?.isLoading && hasNext()) travel(stops()[position() + 1]);
  }
  update({ isPlaying: false });
}

export function timeBar() {
  const { date } = state.view;
  const isStill = stops().length < 2;
  // While a year is being typed, the field passes through the years 2, 20 and 202.
  const onchange = ({ target }) => target.value >= "1000" && choose(target.value);
  return el(
    "footer",
    { class: date && "dated" },
    button(
      state.isPlaying ? "Pause" : "Replay",
      state.isPlaying ? () => update({ isPlaying: false }) : replay,
      { disabled: isStill },
    ),
    el("input", {
      type: "range",
      min: 0,
      max: stops().length - 1,
      value: Math.max(0, position()),
      disabled: isStill,
      "aria-label": "Days on which something changed",
      "aria-valuetext": date || "now",
      oninput: ({ target }) => choose(stops()[target.value]),
    }),
    el(
      "label",
      {},
      el("span", {}, "As of "),
      el("input", { type: "date", value: date || today(), max: "9999-12-30", onchange }),
    ),
    button("Now", () => choose(""), { disabled: !date }),
  );
}
