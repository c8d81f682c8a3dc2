// Small pieces that several views share.

import { attempt, say } from "../actions.js";
import { day } from "../dates.js";
import { differences } from "../differences.js";
import { button, el } from "../dom.js";
import { NO_PROJECT, address, toFile, toMemory } from "../state.js";
import { spaced } from "../words.js";

export const heading = (text) => el("h1", { tabindex: -1 }, text);
export const faint = (...children) => el("p", { class: "faint" }, children);
export const notice = (...children) => el("p", { class: "notice" }, children);
export const badge = (name) => el("span", { class: `badge ${name}` }, name);
export const kind = (type) => el("span", { class: "kind", "data-type": type }, spaced(type));
export const mention = (id, title) => el("a", { href: address(toMemory(id)) }, title);
export const action = (label, work, attributes) => button(label, attempt(work), attributes);

export const section = (title, ...children) =>
  el("section", { "data-key": title, "aria-label": title }, el("h2", {}, title), children);

// A line of short facts. Those that are missing are left out.
export const facts = (...items) =>
  el(
    "span",
    { class: "facts" },
    items
      .flat()
      .filter(Boolean)
      .map((item) => [el("span", {}, item), " "]),
  );

export const projectName = (project) => project.split(/[\\/]/).filter(Boolean).at(-1) ?? project;

export const commands = (lines) => lines.map((line, n) => [n > 0 && ", ", el("code", {}, line)]);

// A file that a memory names, as its project knows it.
export function pathIn(memory, name) {
  const slashed = (path) => path.replaceAll("\\", "/");
  const [path, folder] = [slashed(name), `${slashed(memory.context?.project_path ?? ".")}/`];
  return path.startsWith(folder) ? path.slice(folder.length) : path.replace(/^\.\//, "");
}

// A pattern for many files has no story.
export function fileLink(name, memory) {
  const href = address(toFile(pathIn(memory, name), memory.project ?? NO_PROJECT));
  return name.includes("*") ? el("code", {}, name) : el("a", { href }, el("code", {}, name));
}

// Besides the store's own states, a task or a problem may be "solved".
export function factsOf(memory, memoryState) {
  return facts(
    kind(memory.type),
    day(memory.valid_from),
    memory.project && el("span", { title: memory.project }, projectName(memory.project)),
    memoryState && memoryState !== "current" && badge(memoryState),
    memory.pinned && badge("pinned"),
    memory.scope === "user" && badge("personal"),
  );
}

export function compare(before, after) {
  const names = { same: "span", removed: "del", added: "ins" };
  return el(
    "p",
    { class: "verbatim" },
    differences(before, after).map((run) => el(names[run.kind], {}, run.text)),
  );
}

export function copyButton(label, text) {
  return action(
    label,
    async () => {
      // A page that is not served over HTTPS or from loopback has no `navigator.clipboard`.
      const put = (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      };
      if (navigator.clipboard) {
        await navigator.clipboard.writeText(text);
      } else {
        document.addEventListener("copy", put, { once: true });
        document.execCommand("copy");
      }
      say("Copied.");
    },
    { class: "small" },
  );
}
