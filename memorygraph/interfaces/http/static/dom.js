// Builds elements. Stored text only ever becomes a text node or an attribute's value.

const SVG = new Set(["a:svg", "g", "circle", "path", "text", "title", "marker"]);

export const $ = (id) => document.getElementById(id);
export const day = (time) => time.slice(0, 10);
export const address = (id) => `#memory=${encodeURIComponent(id)}`;

export function el(name, attributes = {}, ...children) {
  const node = SVG.has(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name.split(":")[0])
    : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const kind = (type, rest = "") =>
  el("div", { class: "faint kind", "data-type": type }, type.replace("_", " "), rest);

// Shows a form. It stays open with the reason if `submit` fails.
export function ask(heading, verb, fields, submit) {
  const dialog = $("dialog");
  const complaint = el("p", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      await submit(Object.fromEntries(new FormData(event.target)));
      dialog.close();
    } catch (error) {
      complaint.textContent = error.message;
    }
  };
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const labelled = Object.entries(fields).map(([label, field]) => el("label", {}, label, field));
  const buttons = el("div", { class: "row" }, cancel, el("button", {}, verb));
  dialog.replaceChildren(el("form", { onsubmit }, el("h2", {}, heading), labelled, complaint, buttons));
  dialog.showModal();
}
