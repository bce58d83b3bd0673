// Activity: each session's turns, and what memory learned, told and stopped in them.

import { get } from "./api.js";
import { undo } from "./changes.js";
import { diffView } from "./diff.js";
import { fill, h } from "./dom.js";
import { badge, button, callout, empty, failure, page, sourceLink } from "./parts.js";
import { href } from "./route.js";
import { turnSearch } from "./turns.js";
import { ago, counted, exactly } from "./words.js";

const MOST_NAMED = 4;
const OPEN_AT_FIRST = 3;
const SESSIONS_AT_ONCE = 30;
const VERBS = {
  save: ["Learned", "good"],
  capture: ["Learned", "good"],
  approve: ["Learned", "good"],
  decide: ["Learned", "good"],
  reflect: ["Reflected", "good"],
  answered: ["Reflected", "plain"],
  edit: ["Edited", "good"],
  import: ["Imported", "good"],
  adopt: ["Imported", "good"],
  told: ["Told", "plain"],
  "looked-up": ["Looked up", "plain"],
  asked: ["Asked", "plain"],
  stopped: ["Stopped", "bad"],
  "came-back": ["Came back", "warn"],
};
// By a line's verb, and its actor, reason or outcome.
const REMARKS = {
  "told digest": "At the start",
  "told prompt": "For a prompt",
  "told file": "For a file",
  "told error": "Beside an error",
  "told subagent": "To a subagent",
  "save user": "Saved by you",
  "save agent": "Saved by the agent",
  "edit user": "By you",
  "edit agent": "By the agent",
  "capture hook": "Picked up from the session",
  "approve user": "Accepted by you",
  "asked unanswered": "It did not, in that turn",
  "stopped changed-course": "Not tried again that turn",
  "stopped repeated": "The agent tried it again",
  "came-back correction": "You had to say it again",
  "came-back error": "Its error came up again",
};
const WITHOUT_TOPICS = {
  asked: "The agent was asked to reflect",
  answered: "The agent found nothing to keep",
};

export async function activityView(overview) {
  const report = h("div.stack");
  const search = turnSearch(overview, (isSearching) => (report.hidden = isSearching));
  const opened = new Map(); // what was folded or unfolded by hand outlasts a refresh
  let [drawn, most] = ["", SESSIONS_AT_ONCE];

  /** Its content is made when it is first opened. */
  function fold(selector, key, isOpen, summary, content) {
    const body = h("div.stack");
    const element = h(selector, { open: opened.get(key) ?? isOpen }, h("summary", {}, summary), body);
    const draw = () => element.open && !body.firstChild && content(body);
    element.addEventListener("toggle", draw);
    element.firstChild.addEventListener("click", () => opened.set(key, !element.open));
    draw();
    return element;
  }

  function draw(found) {
    const { status, titles } = found;
    const sessions = found.sessions.filter(({ turns }) => turns.some(hasContent));
    const context = { titles, hosts: overview.hosts, fold };
    const left = sessions.length - most;
    const advice =
      "Tell your agent a rule, such as “Always run ruff before pushing”, and it will appear here.";
    function more() {
      most += SESSIONS_AT_ONCE;
      draw(found);
    }
    fill(
      report,
      warnings(status, overview),
      sessions.length
        ? totals(status, sessions)
        : empty("activity", `Nothing has happened in ${status.days} days`, advice),
      sessions.slice(0, most).map((each, place) => session(each, place < OPEN_AT_FIRST, context)),
      left > 0 && h("div.actions", {}, button(`Show more (${counted(left, "session")} left)`, more)),
    );
  }

  async function refresh() {
    const [found] = await Promise.all([get("activity"), search.refresh()]);
    if (JSON.stringify(found) !== drawn) draw(found);
    drawn = JSON.stringify(found);
  }

  await refresh();
  const about = "What memory did in this project in the last week. The search goes further back.";
  return { element: page("Activity", about, search.element, report), refresh };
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

const eventsOf = ({ turns }) => turns.flatMap(({ events }) => events);
const isImport = ({ verb }) => ["import", "adopt"].includes(verb);

/** A request that was answered shows as its answer, and an answer that kept something as that change. */
const isShown = ({ verb, outcome, refs }) =>
  verb in VERBS && outcome !== "answered" && !(verb === "answered" && refs.length);
const hasContent = ({ prompt, events }) => prompt || events.some(isShown);

function totals({ learned, told, stopped }, sessions) {
  const imports = sessions.flatMap(eventsOf).filter((event) => isImport(event) && !event.is_undone);
  const imported = new Set(imports.flatMap(({ refs }) => refs)).size;
  const sum = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);
  const figures = {
    Sessions: sessions.filter(({ session: id }) => id).length.toLocaleString("en"),
    Learned: counted(learned.length, "topic"),
    ...(imported && { Imported: counted(imported, "topic") }),
    Told: counted(sum(told), "time"),
    Stopped: counted(sum(stopped), "call"),
  };
  const tile = ([name, value]) => h("div", {}, h("small", {}, name), h("strong", {}, value));
  return h("div.tiles.small", {}, Object.entries(figures).map(tile));
}

function session(visit, isOpen, context) {
  const { session: id, host, turns } = visit;
  const said = turns.filter(({ prompt }) => prompt);
  const last = Math.max(turns.at(-1).time, ...eventsOf(visit).map(({ time }) => time));
  const summary = [
    h("strong", {}, id ? (context.hosts[host] ?? "A session") : "Outside a session"),
    h("span.muted.opening", {}, said[0]?.prompt),
    said.length > 0 && h("span.muted", {}, counted(said.length, "turn")),
    ago(last),
  ];
  const content = (body) =>
    fill(
      body,
      turns.filter(hasContent).map((each) => turn(each, context)),
    );
  return context.fold("details.visit", `session ${id}`, isOpen, summary, content);
}

function turn({ time, prompt, reply, events }, context) {
  const lines = events.filter(isShown).map((event) => line(event, context));
  return h(
    "div.turn",
    {},
    prompt && h("p.asked", { title: exactly(time) }, prompt),
    reply && h("p.muted", {}, reply),
    lines.length > 0 && h("ul.verdicts", {}, lines),
  );
}

function line(event, { titles, fold }) {
  const { time, verb, refs, retired = [], why, actor, call, outcome, change, is_undone } = event;
  const named = (ref) => (is_undone ? h("s", {}, ref) : sourceLink(ref, titles[ref]));
  const rows = [
    ...refs.map((ref) => h("p", {}, call && [h("code", {}, call), " goes against "], named(ref))),
    ...retired.map((ref) => h("p", {}, "Retired ", named(ref))),
  ];
  const rest = rows.splice(MOST_NAMED);
  const remark = REMARKS[`${verb} ${actor || outcome || why}`];
  const showDiff = async (body) =>
    fill(
      body,
      await get("change", { change }).then(({ diff }) => diffView(diff), failure),
      !is_undone &&
        h(
          "div.actions",
          {},
          button("Undo all of this", () => undo(change), { symbol: "restore" }),
        ),
    );
  return h(
    "li",
    { title: exactly(time) },
    is_undone ? badge("Undone") : badge(...VERBS[verb]),
    h(
      "div",
      {},
      rows.length ? rows : h("p", {}, WITHOUT_TOPICS[verb]),
      rest.length > 0 && h("details", {}, h("summary", {}, `And ${rest.length} more`), rest),
      remark && h("small", {}, remark),
      change && fold("details.change", `${change} ${refs[0]}`, false, "What changed", showDiff),
    ),
  );
}
