// Draws a memory's surroundings. A picture that outgrows its frame is moved by scrolling.

import { $, button, el } from "../dom.js";
import { CARD, LABEL, layOut } from "../graph.js";
import { address, go, showMore, state, toMemory, update } from "../state.js";
import { PHRASES, counted, isSymmetric, memories, number, spaced } from "../words.js";
import { faint, section } from "./parts.js";

// Labels have 13 pixels, and so 11 at this zoom. Further out they grow, so as to keep that size...
const READABLE = 0.85;
// ...and past this zoom, cards show only their colour.
const LEAST_LABELLED = 0.6;
const ZOOMS = [0.3, 0.5, 0.7, READABLE, 1, 1.25, 1.6];
const MARGIN = 16;
// The page may get one when the graph is put in.
const SCROLLBAR = 20;

let shownZoom = 1;

export function graph() {
  const { data, error } = state.loaded.graph ?? {};
  if (data?.[0].id !== state.loaded.page.data.memory.id)
    return section("Graph", faint(error?.message ?? "Loading…"));
  const { root, cards, groups, notDrawn } = layOut(data, state.view.more);
  const box = bounds([...cards, ...groups, ...groups.map((group) => group.rest).filter(Boolean)]);
  const at = ({ x, y }, { width, height }) =>
    `left: ${x - width / 2 - box.left}px; top: ${y - height / 2 - box.top}px; width: ${width}px; height: ${height}px`;
  const isOpening = state.zoom === null && !state.view.expand.length && !state.view.more.length;
  // What a person has asked to see more of must stay readable, even if it no longer fits.
  shownZoom = state.zoom ?? Math.max(isOpening ? 0 : READABLE, fittingZoom(box));
  const fontSize = 13 * Math.max(1, READABLE / shownZoom);
  const picture = el(
    "div",
    {
      class: shownZoom < LEAST_LABELLED ? "picture far" : "picture",
      style: `width: ${box.width}px; height: ${box.height}px; zoom: ${shownZoom}; font-size: ${fontSize}px`,
    },
    el(
      "svg",
      { viewBox: [box.left, box.top, box.width, box.height].join(" "), "aria-hidden": "true" },
      arrowHead(),
      groups.map(lines),
    ),
    cards.map((each) => card(each, each === root, at(each, CARD))),
    groups.map((group) => [
      label(group, at(group, LABEL)),
      group.rest && rest(group, at(group.rest, CARD)),
    ]),
  );
  const count = `${memories(cards.length)} drawn${notDrawn ? `, ${number(notDrawn)} more in groups` : ""}.`;
  const legend =
    cards.some((each) => each.memory.state !== "current") &&
    " A yellow card is superseded or retired.";
  return section(
    "Graph",
    el(
      "div",
      {
        id: "graph",
        class: isOpening ? "card whole" : "card",
        "data-key": "frame",
        onpointerdown: drag,
        onwheel: pinch,
      },
      picture,
    ),
    el(
      "div",
      { class: "row" },
      zoomButton("Zoom out", -1),
      zoomButton("Zoom in", 1),
      el("span", { class: "faint" }, count, legend),
    ),
  );
}

function fittingZoom(box) {
  const { paddingLeft, paddingRight } = getComputedStyle($("main"));
  const room = $("main").clientWidth - Number.parseInt(paddingLeft) - Number.parseInt(paddingRight);
  return Math.min(1, Math.max(ZOOMS[0], (room - SCROLLBAR) / box.width));
}

function bounds(places) {
  const [xs, ys] = [places.map((place) => place.x), places.map((place) => place.y)];
  const left = Math.min(...xs) - CARD.width / 2 - MARGIN;
  const top = Math.min(...ys) - CARD.height / 2 - MARGIN;
  return {
    left,
    top,
    width: Math.max(...xs) + CARD.width / 2 + MARGIN - left,
    height: Math.max(...ys) + CARD.height / 2 + MARGIN - top,
  };
}

function card({ memory, isExpanded, drawnLinks }, isRoot, style) {
  const { id, title, type } = memory;
  const further = memory.links - drawnLinks;
  const others = state.view.expand.filter((each) => each !== id);
  const toggle = () => go({ expand: isExpanded ? others : [...others, id] }, { replace: true });
  const purpose = isExpanded
    ? `Collapse ${title}`
    : `Expand ${title}: ${counted(further, "more link")}`;
  const about = `${title} (${spaced(type)}, ${memory.state})`;
  return el(
    "div",
    {
      class: `node ${memory.state}`,
      "data-key": id,
      "data-type": type,
      "aria-current": isRoot && "true",
      style,
    },
    el(
      "a",
      { href: address(toMemory(id)), title: about, "aria-label": about, draggable: "false" },
      el("span", {}, title),
    ),
    !isRoot &&
      (isExpanded || further > 0) &&
      button(isExpanded ? "−" : `+${further}`, toggle, { "aria-label": purpose }),
  );
}

// A label reads along its arrows.
const label = (group, style) =>
  el(
    "div",
    { class: "label", "data-key": `label ${group.key}`, style },
    el("span", {}, PHRASES[group.type][0]),
  );

const rest = (group, style) =>
  button(el("span", {}, `${number(group.hidden.length)} more`), () => showMore(group.key), {
    class: "rest",
    "data-key": group.key,
    "aria-label": `${number(group.hidden.length)} more: ${PHRASES[group.type][0]}`,
    style,
  });

const arrowHead = () =>
  el(
    "marker",
    {
      id: "arrow",
      viewBox: "0 0 8 8",
      refX: 7,
      refY: 4,
      markerWidth: 6,
      markerHeight: 6,
      orient: "auto",
    },
    el("path", { d: "M0,0 8,4 0,8z" }),
  );

function lines(group) {
  const isDirected = !isSymmetric(group.type);
  const ends = group.rest ? [...group.ends, group.rest] : group.ends;
  const middle = { x: group.x, y: group.y };
  const edge = (place) => ({
    x: place.x + (Math.sign(group.x - place.x) * CARD.width) / 2,
    y: place.y,
  });
  const [sources, targets] = group.isLeaving ? [[group.card], ends] : [ends, [group.card]];
  return [
    ...sources.map((place) => curve(edge(place), middle, false)),
    ...targets.map((place) => curve(middle, edge(place), isDirected)),
  ];
}

function curve(from, to, hasHead) {
  const bend = (from.x + to.x) / 2;
  return el("path", {
    class: hasHead ? "line arrow" : "line",
    d: `M${from.x},${from.y} C${bend},${from.y} ${bend},${to.y} ${to.x},${to.y}`,
  });
}

const nextZoom = (step) =>
  step > 0 ? ZOOMS.find((each) => each > shownZoom) : ZOOMS.findLast((each) => each < shownZoom);
const zoomButton = (name, step) =>
  button(name, () => zoom(step), { class: "small", disabled: !nextZoom(step) });

function zoom(step) {
  if (!nextZoom(step)) return;
  const frame = $("#graph");
  const factor = nextZoom(step) / shownZoom;
  const middle = [
    frame.scrollLeft + frame.clientWidth / 2,
    frame.scrollTop + frame.clientHeight / 2,
  ];
  update({ zoom: nextZoom(step) });
  frame.scrollTo(
    middle[0] * factor - frame.clientWidth / 2,
    middle[1] * factor - frame.clientHeight / 2,
  );
}

let lastPinch = 0;

// A pinch on a touchpad arrives as the wheel with Ctrl, many times a second.
function pinch(event) {
  if (!event.ctrlKey) return;
  event.preventDefault();
  if (event.timeStamp - lastPinch < 150) return;
  lastPinch = event.timeStamp;
  zoom(event.deltaY < 0 ? 1 : -1);
}

// Fingers and keys scroll the frame by themselves.
function drag(event) {
  const frame = event.currentTarget;
  const isOnScrollbar =
    event.target === frame &&
    (event.offsetX >= frame.clientWidth || event.offsetY >= frame.clientHeight);
  if (event.pointerType !== "mouse" || isOnScrollbar || event.target.closest("a, button")) return;
  const move = ({ movementX, movementY }) => frame.scrollBy(-movementX, -movementY);
  frame.setPointerCapture(event.pointerId);
  frame.addEventListener("pointermove", move);
  frame.addEventListener(
    "lostpointercapture",
    () => frame.removeEventListener("pointermove", move),
    { once: true },
  );
}

let placed = {};

// When the picture is new or has grown, this brings what was clicked, or else the root, to the middle.
export function placeGraph() {
  const root = $("#graph [aria-current]");
  if (!root) return;
  const size = `${root.parentNode.style.width} ${root.parentNode.style.height}`;
  if (root === placed.root && size === placed.size) return;
  placed = { root, size };
  const frame = $("#graph").getBoundingClientRect();
  const subject = ($("#graph :focus") ?? root).getBoundingClientRect();
  $("#graph").scrollBy(
    subject.x + subject.width / 2 - (frame.x + frame.width / 2),
    subject.y + subject.height / 2 - (frame.y + frame.height / 2),
  );
}
