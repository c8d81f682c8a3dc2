// Draws a neighbourhood. It is laid out once for all time, so that nothing moves as time does.

import { $, address, el, kind } from "./dom.js";

const GAP = 150;
const SPREAD = 1.6;

function layout(memories, links) {
  const places = new Map(memories.map(({ id }, n) => {
    const radius = 70 * Math.sqrt(n);
    return [id, { x: radius * Math.cos(2.4 * n), y: radius * Math.sin(2.4 * n) }];
  }));
  const all = [...places.values()];
  const push = (a, b, amount) => {
    const [x, y] = [(a.x - b.x) * amount, (a.y - b.y) * amount];
    [a.x, a.y, b.x, b.y] = [a.x + x, a.y + y, b.x - x, b.y - y];
  };
  // Titles are wide, so distance across counts for less.
  const apart = (a, b) => Math.max(10, Math.hypot(0.7 * (a.x - b.x), a.y - b.y));
  for (let heat = 1; heat > 0.01; heat *= 0.985) {
    all.forEach((a, n) => all.slice(n + 1).forEach((b) => push(a, b, heat * Math.min(0.5, 900 / apart(a, b) ** 2))));
    for (const link of links) {
      const [a, b] = [places.get(link.from_memory_id), places.get(link.to_memory_id)];
      push(a, b, heat * 0.15 * (0.6 * GAP / apart(a, b) - 1));
    }
    for (const place of all) [place.x, place.y] = [place.x * (1 - 0.09 * heat), place.y * (1 - 0.07 * heat)];
  }
  for (const place of all) [place.x, place.y] = [place.x * SPREAD, place.y * SPREAD];
  return places;
}

function arrow(link, a, b, bend) {
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  const [x, y] = [(b.x - a.x) / length, (b.y - a.y) / length];
  const middle = (share) => [(a.x + b.x) / 2 - y * bend * share, (a.y + b.y) / 2 + x * bend * share];
  const d = `M${a.x + 12 * x},${a.y + 12 * y} Q${middle(1)} ${b.x - 16 * x},${b.y - 16 * y}`;
  const [left, top] = middle(0.5);
  return el("g", { class: "link" }, el("path", { d }), el("text", { x: left, y: top + 3 }, link.type));
}

// Returns a function that shows the graph as of a time.
export function draw({ memories, links, left_out }, selected) {
  const places = layout(memories, links);
  const parallel = new Map();
  const arrows = links.map((link) => {
    const ends = [link.from_memory_id, link.to_memory_id];
    const pair = ends.toSorted().join();
    parallel.set(pair, (parallel.get(pair) ?? -1) + 1);
    return arrow(link, ...ends.map((id) => places.get(id)), 60 * parallel.get(pair));
  });
  const nodes = memories.map(({ id, type, title }) => {
    const { x, y } = places.get(id);
    const short = title.length > 28 ? `${[...title].slice(0, 27).join("")}…` : title;
    return el(
      "a:svg",
      { href: address(id), "data-type": type, "aria-current": id === selected && "true" },
      el("title", {}, title),
      el("circle", { cx: x, cy: y, r: id === selected ? 13 : 10 }),
      el("text", { x, y: y + 27 }, short),
    );
  });
  const head = { id: "arrow", viewBox: "0 0 8 8", refX: 6, refY: 4, markerWidth: 7, markerHeight: 7, orient: "auto" };
  $("graph").replaceChildren(el("marker", head, el("path", { d: "M0,0 8,4 0,8z" })), ...arrows, ...nodes);
  const span = (axis, margin, least) => {
    const values = [0, ...[...places.values()].map((place) => place[axis])];
    const size = Math.max(least, Math.max(...values) - Math.min(...values) + 2 * margin);
    return [(Math.max(...values) + Math.min(...values) - size) / 2, size];
  };
  const [[left, width], [top, height]] = [span("x", 100, 620), span("y", 50, 480)];
  $("graph").setAttribute("viewBox", [left, top, width, height]);
  const types = [...new Set(memories.map((memory) => memory.type))].sort();
  $("legend").replaceChildren(...types.map((type) => kind(type)), left_out ? `${left_out} more are not drawn` : "");

  return (time) => {
    const begun = (record) => !time || record.valid_from <= time;
    const present = new Set(memories.filter(begun).map(({ id }) => id));
    const replaced = new Set();
    links.forEach((link, n) => {
      const until = link.properties.valid_until;
      const isOver = Boolean(until && until <= (time ?? new Date().toISOString()));
      const isThere = begun(link.properties) && present.has(link.from_memory_id) && present.has(link.to_memory_id);
      arrows[n].classList.toggle("absent", !isThere);
      arrows[n].classList.toggle("over", isOver);
      if (isThere && !isOver) replaced.add({ REPLACES: link.to_memory_id, DEPRECATED_BY: link.from_memory_id }[link.type]);
    });
    memories.forEach(({ id }, n) => {
      nodes[n].classList.toggle("absent", !present.has(id));
      nodes[n].classList.toggle("over", replaced.has(id));
    });
  };
}
