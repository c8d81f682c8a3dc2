// Builds elements, and brings those on the page up to date.
// Stored text only ever becomes a text node or an attribute's value.

const SVG = new Set(["svg", "path", "marker"]);
const PROPERTIES = [
  "onclick",
  "oninput",
  "onchange",
  "onkeydown",
  "onsubmit",
  "onpointerdown",
  "onwheel",
];

export const $ = (selector) => document.querySelector(selector);

// Attributes and children that are false or missing are left out. Children may be nested in lists.
export function el(name, attributes = {}, ...children) {
  const node = SVG.has(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (PROPERTIES.includes(key)) node[key] = value;
    else if (key === "style") node.style.cssText = value;
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);

// `choices` are pairs of a value and its label.
export const options = (choices, chosen) =>
  choices.map(([value, label]) => el("option", { value, selected: value === chosen }, label));

// Gives `old` the children of `fresh`. Nodes of the same name and `data-key` stay on the page, and
// with them the focus, the scroll position, the selected text and what is folded out.
export function patch(old, fresh) {
  const unused = Map.groupBy(old.childNodes, identity);
  const pairs = [...fresh.childNodes].map((node) => [unused.get(identity(node))?.shift(), node]);
  for (const node of [...unused.values()].flat()) node.remove();
  let next = old.firstChild;
  for (const [kept, node] of pairs) {
    if (kept) patchNode(kept, node);
    if (kept && kept === next) next = next.nextSibling;
    else old.insertBefore(kept ?? node, next);
  }
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;

function patchNode(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  const { value } = fresh;
  const isTyping = old.nodeName === "INPUT" && old === document.activeElement;
  const hasNewValue = old.getAttribute("value") !== fresh.getAttribute("value");
  patchAttributes(old, fresh);
  for (const name of PROPERTIES) old[name] = fresh[name];
  patch(old, fresh);
  if (old.matches("input, select") && old.value !== value && (!isTyping || hasNewValue))
    old.value = value;
}

function patchAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}
