// Lays a memory's surroundings out as a tree: what points to it on the left, the rest on the right.
// Every card has a row of its own, so that no label covers another.

import { isSymmetric, otherEnd, phrase } from "./words.js";

export const CARD = { width: 208, height: 48 };
export const LABEL = { width: 112, height: 36 };
const COLUMN = 368;
const ROW = 58;
const SHOWN_AT_FIRST = 5;
const SHOWN_MORE = 15;
const MOST_SHOWN = 1000;

export const groupKey = (link, id) => `${id} ${phrase(link, id)}`;

// How many links of a group are shown. `more` names it once for each time that more were asked for.
export const shownOf = (group, more) =>
  Math.min(MOST_SHOWN, SHOWN_AT_FIRST + SHOWN_MORE * more.filter((each) => each === group).length);

// Takes the answers of `surroundings`, the root's first. Gives cards, the labels of the groups of
// links, the lines that join them, and the number of linked memories that have no card.
export function layOut(answers, more) {
  const known = new Map(
    answers.flatMap((answer) => answer.memories).map((memory) => [memory.id, memory]),
  );
  const linksOf = new Map(answers.map((answer) => [answer.id, answer.links]));
  const root = { memory: known.get(answers[0].id), column: 0, groups: [], drawnLinks: 0 };
  const cards = new Map([[root.memory.id, root]]);
  const drawn = new Set();

  // A Map is walked in order, the entries that are added meanwhile included.
  for (const [id, card] of cards) {
    card.isExpanded = linksOf.has(id);
    for (const [key, links] of Map.groupBy(linksOf.get(id) ?? [], (link) => groupKey(link, id))) {
      const group = newGroup(key, links[0], card);
      links.forEach((link, position) => {
        const other = otherEnd(link, id);
        if (drawn.has(link.id)) return;
        if (!cards.has(other)) {
          if (position >= shownOf(key, more) || !known.has(other)) return group.hidden.push(other);
          cards.set(other, {
            memory: known.get(other),
            column: card.column + group.side,
            groups: [],
            drawnLinks: 0,
          });
          group.children.push(cards.get(other));
        }
        drawn.add(link.id);
        group.ends.push(cards.get(other));
        for (const end of new Set([card, cards.get(other)])) end.drawnLinks += 1;
      });
      if (group.ends.length || group.hidden.length) card.groups.push(group);
    }
  }

  placeAround(root);
  const groups = [...cards.values()].flatMap((card) => card.groups);
  const notDrawn = new Set(groups.flatMap((group) => group.hidden).filter((id) => !cards.has(id)));
  return { root, cards: [...cards.values()], groups, notDrawn: notDrawn.size };
}

function newGroup(key, link, card) {
  const isLeaving = link.from_memory_id === card.memory.id || isSymmetric(link.type);
  const side = Math.sign(card.column) || (isLeaving ? 1 : -1);
  return { key, type: link.type, isLeaving, side, card, children: [], ends: [], hidden: [] };
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const rowsOfCard = (card) => Math.max(1, sum(card.groups.map(rowsOfGroup)));
const rowsOfGroup = (group) =>
  Math.max(1, sum(group.children.map(rowsOfCard)) + (group.hidden.length ? 1 : 0));

function placeAround(root) {
  Object.assign(root, { x: 0, y: 0 });
  for (const side of [-1, 1]) {
    const groups = root.groups.filter((group) => group.side === side);
    placeGroups(groups, -sum(groups.map(rowsOfGroup)) / 2);
  }
}

// Stacks groups downwards from the row `top`. Each thing stands midway along the rows it takes.
function placeGroups(groups, top) {
  for (const group of groups) {
    const rows = rowsOfGroup(group);
    group.x = (group.card.column + group.side / 2) * COLUMN;
    group.y = (top + rows / 2) * ROW;
    let row = top;
    for (const card of group.children) {
      card.x = card.column * COLUMN;
      card.y = (row + rowsOfCard(card) / 2) * ROW;
      placeGroups(card.groups, row);
      row += rowsOfCard(card);
    }
    if (group.hidden.length)
      group.rest = { x: (group.card.column + group.side) * COLUMN, y: (row + 0.5) * ROW };
    top += rows;
  }
}
