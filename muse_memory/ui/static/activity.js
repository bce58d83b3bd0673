// Activity: what memory learned, told and stopped, by session, from the record that `status` reads.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { badge, callout, empty, page, sourceLink } from "./parts.js";
import { href } from "./route.js";
import { ago, counted, exactly } from "./words.js";

const MOST_NAMED = 4;
const OPEN_AT_FIRST = 3;
const VERBS = {
  learned: ["Learned", "good"],
  told: ["Told", "plain"],
  "looked-up": ["Looked up", "plain"],
  asked: ["Asked", "plain"],
  stopped: ["Stopped", "bad"],
  "came-back": ["Came back", "warn"],
};
// By a line's verb, and its reason or outcome.
const REMARKS = {
  "told digest": "At the start",
  "told prompt": "For a prompt",
  "told file": "For a file",
  "told error": "Beside an error",
  "told subagent": "To a subagent",
  "learned user": "Saved by you",
  "learned agent": "Saved by the agent",
  "learned hook": "Picked up from the session",
  "asked answered": "It did",
  "asked unanswered": "It did not",
  "stopped changed-course": "Not tried again that turn",
  "stopped repeated": "The agent tried it again",
  "came-back correction": "You had to say it again",
  "came-back error": "Its error came up again",
};

export async function activityView(overview) {
  const report = h("div.stack");
  let drawn;

  async function refresh() {
    const found = await get("activity");
    if (JSON.stringify(found) === drawn) return;
    drawn = JSON.stringify(found);
    const { status, sessions, titles } = found;
    const visits = sessions
      .map((visit) => ({ ...visit, lines: visit.lines.filter(({ verb }) => verb in VERBS) }))
      .filter(({ lines }) => lines.length);
    const advice =
      "Tell your agent a rule, such as “Always run ruff before pushing”, and it will appear here.";
    fill(
      report,
      warnings(status, overview),
      visits.length
        ? [
            totals(status),
            visits.map((each, place) => session(each, place < OPEN_AT_FIRST, titles, overview)),
          ]
        : empty("activity", `Nothing has happened in ${status.days} days`, advice),
    );
  }

  await refresh();
  return { element: page("Activity", "What memory did in this project, in the last week.", report), refresh };
}

function warnings({ enabled, hosts }, overview) {
  const run = (command, rest) => h("p", {}, "Run ", h("code", {}, `muse-memory ${command}`), rest);
  const failing = ({ host, failed }) =>
    failed.length > 0 &&
    callout(
      "warn",
      `${failed.join(", ")} failed in ${overview.hosts[host]}`,
      h("a", { href: href("health") }, "See Health"),
    );
  return [
    !enabled && callout("warn", "Memory is switched off for this project", run("on", " to resume.")),
    !hosts.length &&
      callout(
        "warn",
        "No hook has ever run, so no agent has been told anything",
        run("install", ", then start a new session."),
      ),
    hosts.map(failing),
  ];
}

function totals({ sessions, learned, told, stopped }) {
  const sum = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);
  const figures = {
    Sessions: sessions.toLocaleString("en"),
    Learned: counted(learned.length, "topic"),
    Told: counted(sum(told), "time"),
    Stopped: counted(sum(stopped), "call"),
  };
  const tile = ([name, value]) => h("div", {}, h("small", {}, name), h("strong", {}, value));
  return h("div.tiles.small", {}, Object.entries(figures).map(tile));
}

function session({ session: id, host, began, lines }, open, titles, overview) {
  const label = overview.hosts[host];
  const outside = label ? `${label}, through its tools` : "Outside a session";
  return h(
    "details.visit",
    { open },
    h(
      "summary",
      {},
      h("strong", {}, id ? (label ?? "A session") : outside),
      h("span.muted", {}, counted(lines.length, "event")),
      ago(began),
    ),
    h(
      "ul.verdicts",
      {},
      lines.map((each) => line(each, titles)),
    ),
  );
}

function line({ time, verb, refs, why, call, outcome }, titles) {
  const links = refs.map((ref) => sourceLink(ref, titles[ref]));
  const rest = links.splice(MOST_NAMED);
  const row = (link) => h("p", {}, call && [h("code", {}, call), " goes against "], link);
  const remark = REMARKS[`${verb} ${outcome || why}`];
  return h(
    "li",
    { title: exactly(time) },
    badge(...VERBS[verb]),
    h(
      "div",
      {},
      verb === "asked" ? row("The agent was asked to reflect") : links.map(row),
      rest.length > 0 && h("details", {}, h("summary", {}, `And ${rest.length} more`), rest.map(row)),
      remark && h("small", {}, remark),
    ),
  );
}
