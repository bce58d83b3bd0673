// The scope tabs and filters of Browse. What is chosen outlasts a visit to another view.

import { fill, h } from "./dom.js";
import { select } from "./parts.js";
import { capitalised, person, scopeLabel } from "./words.js";

const NONE = { query: "", scope: "", folder: "", label: "", only: "" };
const STATES = [
  ["live", "Live"],
  ["archived", "Archive"],
  ["trash", "Trash"],
];
const ORDERS = {
  recent: ["Recent", (a, b) => b.pinned - a.pinned || b.updated - a.updated],
  used: ["Most used", (a, b) => b.uses - a.uses],
  important: ["Important", (a, b) => b.importance - a.importance],
  title: ["A to Z", (a, b) => BY_ALPHABET.compare(a.title, b.title)],
};
const BY_ALPHABET = new Intl.Collator(undefined, { numeric: true });
const byProject = new Map();

/** For each filter: what it is called when off, and the [value, label] pairs that fit a topic. */
const FILTERS = {
  folder: ["Folder", ({ file }) => foldersOf(file).map((folder) => [folder, folder])],
  label: [
    "Kind or tag",
    ({ kind, tags }) => [[kind, capitalised(kind)], ...tags.map((tag) => [`#${tag}`, `#${tag}`])],
  ],
  only: [
    "Status",
    (topic) =>
      [
        topic.pinned && ["pinned", "Pinned"],
        topic.stale && ["stale", "Stale"],
        !topic.uses && ["unused", "Never recalled"],
        [`from ${topic.origin}`, `From ${person(topic.origin)}`],
      ].filter(Boolean),
  ],
};

function foldersOf(file) {
  const parts = file.split("/").slice(0, -1);
  return parts.map((_, depth) => `${parts.slice(0, depth + 1).join("/")}/`);
}

export function filterBar(overview, { onFilter, onState }) {
  if (!byProject.has(overview.project))
    byProject.set(overview.project, { ...NONE, state: "live", order: "recent" });
  const chosen = byProject.get(overview.project);
  const tabs = h("div.tabs", { role: "group", "aria-label": "Scope" });
  const menus = h("div.filters");
  const element = h("div", {}, tabs, menus);

  function choose(name, value) {
    chosen[name] = value;
    (name === "state" ? onState : onFilter)();
  }

  function menu(name, label, options) {
    const onchange = (event) => choose(name, event.target.value);
    const isOn = chosen[name] !== options[0][0];
    return select(
      { "aria-label": label, "data-name": name, class: isOn && "on", onchange },
      options,
      chosen[name],
    );
  }

  function tab(scope, count) {
    const attributes = {
      "aria-pressed": scope === chosen.scope,
      "data-name": `scope ${scope}`,
      onclick: () => choose("scope", scope),
    };
    return h(
      "button",
      attributes,
      scope ? scopeLabel(scope) : "All",
      " ",
      h("span", {}, count.toLocaleString("en")),
    );
  }

  function draw(topics, passing) {
    const focused = element.contains(document.activeElement) && document.activeElement.dataset.name;
    const scopes = new Set([...overview.scopes, ...topics.map(({ scope }) => scope)]);
    const count = (scope) => passing.filter((topic) => topic.scope === scope).length;
    fill(
      tabs,
      tab("", passing.length),
      [...scopes].map((scope) => tab(scope, count(scope))),
    );
    const filters = Object.entries(FILTERS).map(([name, [label, optionsOf]]) => {
      const kept = chosen[name] ? [[chosen[name], chosen[name]]] : [];
      const options = [...new Map([...kept, ...topics.flatMap(optionsOf)])];
      options.sort(([, a], [, b]) => a.startsWith("#") - b.startsWith("#") || BY_ALPHABET.compare(a, b));
      return options.length > 0 && menu(name, label, [["", label], ...options]);
    });
    const orders = Object.entries(ORDERS).map(([name, [label]]) => [name, label]);
    fill(
      menus,
      menu("state", "Shelf", STATES),
      filters,
      !chosen.query.trim() && menu("order", "Order", orders),
    );
    [...element.querySelectorAll("[data-name]")].find(({ dataset }) => dataset.name === focused)?.focus();
  }

  /** The rows to show, out of all `topics` or, best first, those that a search `found`. */
  function apply(topics, found) {
    const active = Object.entries(FILTERS).filter(([name]) => chosen[name]);
    const passes = (topic) =>
      active.every(([name, [, optionsOf]]) => optionsOf(topic).some(([value]) => value === chosen[name]));
    const passing = (found ?? [...topics].sort(ORDERS[chosen.order][1])).filter(passes);
    draw(topics, passing);
    return passing.filter(({ scope }) => !chosen.scope || scope === chosen.scope);
  }

  return { element, chosen, apply, clear: () => Object.assign(chosen, NONE) };
}
