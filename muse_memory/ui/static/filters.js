// The scope tabs and filters of Browse. What is chosen outlasts another view, and a reload.

import { fill, h } from "./dom.js";
import { select } from "./parts.js";
import { capitalised, person, scopeLabel } from "./words.js";

const NONE = { query: "", scope: "", folder: "", kind: "", tag: "", only: "" };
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
  kind: ["Kind", ({ kind }) => [[kind, capitalised(kind)]]],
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

function stored(project) {
  try {
    return JSON.parse(sessionStorage.getItem(`filters ${project}`));
  } catch {
    return null; // storage is switched off
  }
}

/** Without the search, which may be for something private. */
function store(project, chosen) {
  try {
    sessionStorage.setItem(`filters ${project}`, JSON.stringify({ ...chosen, query: "" }));
  } catch {
    // Storage is switched off, so the filters last until a reload.
  }
}

/** A whole tag means just that one. Anything less means every tag that has it. */
function tagTest(typed, tags) {
  const wanted = typed.trim().replace(/^#/, "").toLowerCase();
  const isWhole = tags.some((tag) => tag.toLowerCase() === wanted);
  const fits = (tag) => (isWhole ? tag.toLowerCase() === wanted : tag.toLowerCase().includes(wanted));
  return (topic) => !wanted || topic.tags.some(fits);
}

export function filterBar(overview, { onFilter, onState }) {
  if (!byProject.has(overview.project))
    byProject.set(overview.project, { ...NONE, state: "live", order: "recent", ...stored(overview.project) });
  const chosen = byProject.get(overview.project);
  const tabs = h("div.tabs", { role: "group", "aria-label": "Scope" });
  const [menus, order, known] = [h("span"), h("span"), h("datalist", { id: "tags" })];
  const tag = h("input", {
    "aria-label": "Tag",
    placeholder: "Tag",
    list: "tags",
    value: chosen.tag,
    oninput: () => choose("tag", tag.value),
  });
  const element = h("div", {}, tabs, h("div.filters", {}, menus, tag, known, order));
  let tags = [];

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
      options.sort(([, a], [, b]) => BY_ALPHABET.compare(a, b));
      return options.length > 0 && menu(name, label, [["", label], ...options]);
    });
    const orders = Object.entries(ORDERS).map(([name, [label]]) => [name, label]);
    fill(menus, menu("state", "Shelf", STATES), filters);
    fill(order, !chosen.query.trim() && menu("order", "Order", orders));
    [...element.querySelectorAll("[data-name]")].find(({ dataset }) => dataset.name === focused)?.focus();
  }

  function offerTags(topics) {
    const now = [...new Set(topics.flatMap((topic) => topic.tags))].sort(BY_ALPHABET.compare);
    if (now.join() === tags.join()) return; // or the open suggestions would close at every key
    tags = now;
    const option = (value) => h("option", { value });
    fill(known, tags.map(option));
  }

  function clear() {
    Object.assign(chosen, NONE);
    tag.value = "";
  }

  /** The rows to show, out of all `topics` or, best first, those that a search `found`. */
  function apply(topics, found) {
    store(overview.project, chosen);
    offerTags(topics);
    const hasTag = tagTest(chosen.tag, tags);
    const active = Object.entries(FILTERS).filter(([name]) => chosen[name]);
    const passes = (topic) =>
      active.every(([name, [, optionsOf]]) => optionsOf(topic).some(([value]) => value === chosen[name]));
    // A live guard topic is no note, so it is listed only when its kind or its folder is chosen.
    const isWanted = ({ kind }) =>
      kind !== "guard" || chosen.state !== "live" || chosen.kind || chosen.folder;
    const ordered = found ?? [...topics].sort(ORDERS[chosen.order][1]);
    const passing = ordered.filter(isWanted).filter(passes).filter(hasTag);
    draw(topics, passing);
    return passing.filter(({ scope }) => !chosen.scope || scope === chosen.scope);
  }

  return { element, chosen, apply, clear };
}
