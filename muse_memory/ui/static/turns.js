// Finding past turns in the session log, by their words and their dates.

import { get, latestOnly } from "./api.js";
import { fill, h } from "./dom.js";
import { empty, failure, field } from "./parts.js";
import { href } from "./route.js";
import { counted } from "./words.js";

const TYPING_PAUSE = 200; // ms
const DATE = /\b\d{4}-\d\d-\d\d\b/g;
const typed = { query: "", since: "", until: "" }; // not in the URL: it may be something private

/** One date among the words means that day, and two mean the days from one to the other. */
function find({ query, since, until }) {
  const dates = query.match(DATE)?.sort() ?? [];
  const words = query.replace(DATE, " ").trim().slice(0, 500);
  return get("past-turns", { query: words, since: since || dates[0], until: until || dates.at(-1) });
}

function listed({ turns, has_more }, { hosts }) {
  const row = ({ time, host, prompt, reply, open_with }) =>
    h(
      "article.turn",
      {},
      h("small.muted", {}, `${time.slice(0, 10)} ${time.slice(11, 16)} UTC · ${hosts[host] ?? host}`),
      h("p.asked", {}, prompt),
      h("p.muted", {}, reply || "No conclusion was kept."),
      open_with && h("code", { title: "This opens the session" }, open_with),
    );
  return [turns.map(row), has_more && h("p.muted", {}, "There are more. Add a word, or narrow the dates.")];
}

export function turnSearch(overview, onSearching) {
  const latest = latestOnly();
  const results = h("section.stack", { "aria-label": "Past turns", "aria-live": "polite" });
  let pause;

  async function refresh() {
    const isSearching = Object.values(typed).some((value) => value.trim());
    const none = () => empty("search", "No past turn matches", "Try other words, or more days.");
    const show = (found) => found && (found.turns.length ? listed(found, overview) : none());
    fill(results, await latest(Promise.resolve(isSearching && find(typed))).then(show, failure));
    results.hidden = !isSearching;
    onSearching(isSearching);
  }

  function input(name, type, placeholder) {
    function oninput({ target }) {
      typed[name] = target.value;
      clearTimeout(pause);
      pause = setTimeout(refresh, TYPING_PAUSE);
    }
    return h("input", { type, placeholder, value: typed[name], oninput });
  }

  const finder = h(
    "div.finder",
    {},
    field("Search past turns", input("query", "search", "Words from a prompt, a reply or a command")),
    field("From", input("since", "date")),
    field("To", input("until", "date")),
  );
  return { element: [finder, results], refresh };
}

/** For Browse: the turns that its search finds too, folded above the topics. */
export function turnsBesideTopics(overview) {
  const latest = latestOnly();
  const element = h("details.past", { hidden: true });

  async function search(query) {
    const found = await latest(Promise.resolve(query.trim() && find({ query }))).catch(() => null);
    element.hidden = !found?.turns?.length;
    if (element.hidden) return;
    const onclick = () => Object.assign(typed, { query, since: "", until: "" });
    fill(
      element,
      h("summary", {}, found.has_more && "Over ", counted(found.turns.length, "past turn")),
      h(
        "div.stack",
        {},
        h("a", { href: href("activity"), onclick }, "Narrow by date"),
        listed(found, overview),
      ),
    );
  }

  return { element, search };
}
