// Browse: the list of topics, with its search and filters, beside the open topic.

import { get, latestOnly } from "./api.js";
import { fill, h } from "./dom.js";
import { filterBar } from "./filters.js";
import { icon } from "./icons.js";
import { badge, button, empty, failure, scopeMark } from "./parts.js";
import { currentRoute, go, href } from "./route.js";
import { topicPane } from "./topic.js";
import { turnsBesideTopics } from "./turns.js";
import { ago, counted } from "./words.js";

const ROWS_AT_ONCE = 60;
const TYPING_PAUSE = 120; // ms

export async function browseView(overview, params) {
  const latest = latestOnly();
  const filters = filterBar(overview, { onFilter: draw, onState: load });
  const pane = topicPane(overview);
  const search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    value: filters.chosen.query,
  });
  const list = h("ul.rows", { "aria-label": "Topics" });
  const status = h("p.status", { "aria-live": "polite" });
  const end = h("div.end");
  const past = turnsBesideTopics(overview);
  const scroller = h("div.scroller", {}, past.element, list, end);
  const create = button("New", () => go("edit", { scope: filters.chosen.scope }), {
    look: "primary",
    symbol: "plus",
  });
  const searchBox = h("div.search", {}, icon("search"), search, h("kbd", { "aria-hidden": true }, "/"));
  const side = h(
    "section.listing",
    {},
    h("div.bar", {}, searchBox, create),
    filters.element,
    status,
    scroller,
  );
  const element = h("div.browse", {}, side, pane.element);
  const nearEnd = new IntersectionObserver(([seen]) => seen.isIntersecting && grow(), {
    root: scroller,
    rootMargin: "600px",
  });
  let [topics, matches, rows, loaded, pause] = [[], null, [], "", 0];
  let firstPartial;

  async function load({ onlySearch = false } = {}) {
    const { state, query } = filters.chosen;
    past.search(query);
    try {
      const isListed = onlySearch && loaded.startsWith(state);
      const calls = [
        isListed ? { topics } : get("topics", { state }),
        query.trim() && get("search", { state, query }),
      ];
      const [listed, found] = await latest(Promise.all(calls));
      const now = state + JSON.stringify([listed, found]);
      if (now === loaded) return;
      const isSameList = !onlySearch && loaded.startsWith(state);
      [topics, matches, loaded] = [listed.topics, found ? found.matches : null, now];
      draw({ keepPlace: isSameList });
    } catch (error) {
      [loaded, rows] = ["", []];
      fill(list);
      fill(end, failure(error));
    }
  }

  function draw({ keepPlace = false } = {}) {
    const [drawn, top] = keepPlace ? [list.children.length, scroller.scrollTop] : [0, 0];
    const byRef = new Map(topics.map((topic) => [topic.ref, topic]));
    const found = matches
      ?.filter(({ ref }) => byRef.has(ref))
      .map((match) => ({ ...byRef.get(match.ref), match }));
    rows = filters.apply(topics, found);
    firstPartial = rows.find(({ match }) => match?.is_partial);
    fill(status, rows.length > 0 && counted(rows.length, found ? "result" : "topic"));
    fill(end, !rows.length && nothing());
    const hadFocus = list.contains(document.activeElement);
    fill(list);
    grow(Math.max(drawn, ROWS_AT_ONCE));
    if (hadFocus) list.querySelector("[tabindex='0']")?.focus({ preventScroll: true });
    scroller.scrollTop = top;
  }

  function grow(count = ROWS_AT_ONCE) {
    list.append(...rows.slice(list.children.length, list.children.length + count).map(row));
    markOpen();
    nearEnd.disconnect();
    if (list.children.length < rows.length) nearEnd.observe(end);
  }

  function row(topic) {
    const state = filters.chosen.state === "live" ? "" : filters.chosen.state;
    const says = topic.match
      ? marked(topic.match.passage)
      : topic.summary.replace(/\.$/, "") !== topic.title && topic.summary;
    const link = h(
      "a.row",
      { href: href("browse", { ref: topic.ref, state }), "data-ref": topic.ref },
      h(
        "strong",
        {},
        h("span", {}, topic.match ? marked(topic.match.title) : topic.title),
        topic.pinned && icon("pin", "Pinned"),
      ),
      says && h("p", {}, says),
      h(
        "small",
        {},
        scopeMark(topic.scope),
        h("span", {}, topic.kind),
        ago(topic.updated),
        topic.stale && badge("Stale", "warn"),
      ),
    );
    return h("li", {}, topic === firstPartial && h("h2.partial", {}, "Partial matches"), link);
  }

  function nothing() {
    if (matches || topics.some(({ kind }) => kind !== "guard")) {
      const clear = button("Clear search and filters", () => {
        filters.clear();
        search.value = "";
        return load({ onlySearch: true }).then(draw);
      });
      return empty("search", "No topic matches", "Try fewer words, another scope, or the archive.", clear);
    }
    if (filters.chosen.state === "archived")
      return empty(
        "archive",
        "The archive is empty",
        "Archive a topic to keep it without having it recalled.",
      );
    if (filters.chosen.state === "trash")
      return empty("trash", "The trash is empty", "A topic that you forget waits here, and can be restored.");
    const others = [
      "Or choose New, or ",
      h("a", { href: href("import") }, "import"),
      " the notes that you have.",
    ];
    return empty(
      "browse",
      "Nothing is remembered yet",
      "Tell your agent a rule, such as “Always run ruff before pushing”.",
      others,
    );
  }

  /** The list is one stop for Tab, or the open topic would lie behind every row. */
  function markOpen() {
    const { ref } = currentRoute().params;
    const links = [...list.querySelectorAll("a")];
    const current = links.find((link) => link.dataset.ref === ref);
    for (const link of links) {
      link.ariaCurrent = link === current ? "true" : null;
      link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
    }
  }

  function step(by) {
    open(rows.findIndex(({ ref }) => ref === currentRoute().params.ref) + by);
  }

  function open(place) {
    while (list.children.length <= Math.min(place, rows.length - 1)) grow();
    const link = list.children[Math.max(0, place)]?.lastChild;
    link?.focus();
    link?.click();
  }

  function navigate(now) {
    element.classList.toggle("reading", Boolean(now.ref));
    markOpen();
    return pane.show(now);
  }

  function onKey(event) {
    const arrows = list.contains(event.target) ? { ArrowDown: 1, ArrowUp: -1 } : {};
    const by = { j: 1, k: -1, ...arrows }[event.key];
    if (by) step(by);
    else if (event.key === "/") search.select();
    else if (event.key === "n") create.click();
    else return pane.onKey(event);
    event.preventDefault();
  }

  search.addEventListener("input", () => {
    filters.chosen.query = search.value;
    clearTimeout(pause);
    pause = setTimeout(load, TYPING_PAUSE, { onlySearch: true });
  });
  search.addEventListener("keydown", async (event) => {
    if (event.key === "Escape" && !search.value) search.blur();
    if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    clearTimeout(pause);
    await load({ onlySearch: true }); // the list may be behind what was typed
    open(0);
  });
  await Promise.all([load(), navigate(params)]);
  return { element, navigate, onKey, refresh: () => Promise.all([load(), pane.show(currentRoute().params)]) };
}

/** The pieces alternate: plain, matching, plain. */
function marked(pieces) {
  return pieces.map((piece, number) => (number % 2 ? h("mark", {}, piece) : piece));
}
