// One topic: what it says, where it came from, and what it is linked with.

import { actionsFor } from "./actions.js";
import { get, latestOnly } from "./api.js";
import { fill, h } from "./dom.js";
import { guardsOf } from "./guards.js";
import { historyOf } from "./history.js";
import { icon } from "./icons.js";
import { markdown } from "./markdown.js";
import { badge, callout, empty, failure, pressShortcut, scopeMark, topicLink } from "./parts.js";
import { currentRoute, href } from "./route.js";
import { ago, capitalised, counted, person } from "./words.js";

const LONG_TITLE = 70;
const SHELVED = {
  archived: "This topic is archived, so it is not recalled.",
  trash: "This topic is in the trash.",
};

export function topicPane(overview) {
  const element = h("section.topic", { "aria-label": "Topic" });
  const latest = latestOnly();
  const revisions = new Map(); // as last seen, by REF
  let [place, drawn, early] = ["", "", null];

  /** The page follows a topic that was renamed or shared meanwhile, or whose move was undone. */
  async function find({ ref, state, tab }) {
    try {
      return await get("topic", { ref, state });
    } catch (error) {
      const now = error.status === 422 && (await get("whereabouts", { ref, seen: revisions.get(ref) })).ref;
      if (!now || currentRoute().params.ref !== ref) throw error;
      location.replace(href("browse", { ref: now, tab }));
      return get("topic", { ref: now });
    }
  }

  async function content({ ref, state, tab }) {
    if (!ref) return { key: "none", nodes: welcome() };
    const topic = await find({ ref, state, tab });
    revisions.set(topic.ref, topic.revision);
    const body = tab === "history" ? await historyOf(topic) : reading(topic);
    return {
      key: JSON.stringify([tab, topic]),
      nodes: h("article", {}, head(topic, overview, { ref: topic.ref, state }, tab), body),
    };
  }

  async function show(params) {
    const { key, nodes } = await latest(content(params)).catch((error) => ({ nodes: missing(error) }));
    if (!key || key !== drawn) {
      const hadFocus = element.contains(document.activeElement);
      fill(element, h("a.back", { href: href("browse") }, icon("back"), "All topics"), nodes);
      if (place !== params.ref) element.scrollTop = 0;
      if (hadFocus) element.querySelector("h1")?.focus({ preventScroll: true });
    }
    if (early && early.ref === params.ref) pressShortcut(element, early.event);
    [place, drawn, early] = [params.ref, key, null];
  }

  /** A key is meant for the chosen topic, so it waits while another is still shown. */
  function onKey(event) {
    const { ref } = currentRoute().params;
    if (ref === place) pressShortcut(element, event);
    else early = { ref, event };
  }

  return { element, show, onKey };
}

function missing(error) {
  return error.status === 422
    ? empty("browse", "This topic is not here", capitalised(error.message))
    : failure(error);
}

function welcome() {
  const keys = [
    ["/", " search "],
    ["j", " "],
    ["k", " move "],
    ["e", " edit "],
    ["n", " new"],
  ];
  return empty(
    "browse",
    "Choose a topic to read it",
    h(
      "span.keys",
      {},
      keys.map(([key, does]) => [h("kbd", {}, key), h("span", {}, does)]),
    ),
  );
}

function head(topic, overview, place, tab) {
  const link = (label, name) =>
    h(
      "a",
      { href: href("browse", { ...place, tab: name }), "aria-current": name === tab ? "page" : null },
      label,
    );
  return h(
    "header",
    {},
    h(
      "p.place",
      {},
      scopeMark(topic.scope),
      h("code", { title: topic.path }, topic.file),
      h("span.origin", {}, `From ${person(topic.origin)}`),
    ),
    h("h1", { tabindex: -1, class: topic.title.length > LONG_TITLE && "long" }, topic.title),
    topic.description && h("p.description", {}, topic.description),
    h(
      "p.labels",
      {},
      badge(topic.kind),
      topic.pinned && badge("Pinned", "good"),
      topic.tags.map((tag) => h("span.muted", {}, `#${tag}`)),
    ),
    h("div.actions", {}, actionsFor(topic, overview)),
    h("nav.tabs", { "aria-label": "Topic" }, link("Text"), link("History", "history")),
  );
}

function reading(topic) {
  const successor = topic.successor && h("p", {}, "It was replaced by ", topicLink(topic.successor), ".");
  return [
    SHELVED[topic.state] && callout("plain", SHELVED[topic.state], successor),
    topic.kind === "guard" &&
      callout(
        "plain",
        "This is not a note, and no agent is told it",
        h(
          "p",
          {},
          "It holds the guards for the rule quoted below, for as long as that rule has these words.",
        ),
      ),
    topic.expired && callout("warn", "This topic has expired, so it is not recalled."),
    topic.stale && callout("warn", "This may be out of date", h("p", {}, `${topic.stale}.`)),
    markdown(topic.text, { targets: topic.targets, title: topic.title }),
    guardsOf(topic),
    h("div.links", {}, links("Links to", topic.links), links("Linked from", topic.backlinks)),
    facts(topic),
  ];
}

function links(title, topics) {
  const item = ({ ref, title: label }) => h("li", {}, topicLink(ref, label));
  return (
    topics.length > 0 &&
    h("section", { "aria-label": title }, h("h2", {}, title), h("ul", {}, topics.map(item)))
  );
}

function facts(topic) {
  const rows = {
    Recalled: topic.access_count
      ? [counted(topic.access_count, "time"), ", ", ago(topic.last_used)]
      : "Never",
    Importance: `${topic.importance} of 5`,
    "Applies to": topic.paths.join(", "),
    Updated: ago(topic.updated),
    Created: ago(topic.created),
    Expires: topic.expires && ago(topic.expires),
  };
  const fact = ([name, value]) => value && h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h("dl.facts", {}, Object.entries(rows).map(fact));
}
