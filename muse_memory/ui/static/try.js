// Try: what the hooks would tell the model, keep or stop. It writes nothing.

import { latestOnly, post } from "./api.js";
import { fill, h } from "./dom.js";
import { callTrial } from "./guards.js";
import { badge, callout, empty, failure, field, page, select, told, topicLink } from "./parts.js";
import { href } from "./route.js";
import { capitalised, scopeLabel } from "./words.js";

const TYPING_PAUSE = 250; // ms
const MOST_LEFT_OUT = 3; // before the rest are folded away
const ACTIONS = {
  file: ["Filed", "good"],
  hold: ["Held for review", "warn"],
  ask: ["Left to a reflection", "warn"],
  skip: ["Passed over", "plain"],
};
let typed = ""; // outlasts a visit to a topic
let host;

export async function tryView(overview, { tab }) {
  const onchange = () => {
    host = hosts.value;
    refresh();
  };
  const hosts = select({ "aria-label": "Host", onchange }, Object.entries(overview.hosts), host);
  const { content, refresh } = tab === "command" ? callTrial(hosts, overview) : promptTrial(hosts);
  const link = (label, name) =>
    h("a", { href: href("try", { tab: name }), "aria-current": name === tab ? "page" : null }, label);
  const tabs = h("nav.tabs", { "aria-label": "Trials" }, link("A prompt"), link("A command", "command"));
  await refresh();
  const about = "See what the hooks would do in a new session. Nothing is run, saved or counted.";
  return { element: page("Try", about, tabs, h("div.actions", {}, field("Host", hosts)), content), refresh };
}

function promptTrial(hosts) {
  const latest = latestOnly();
  const prompt = h("textarea.prompt", {
    value: typed,
    rows: 3,
    "aria-label": "Prompt",
    "data-focus": true,
    placeholder: "How do we deploy to staging?",
  });
  const results = h("div.stack", { "aria-live": "polite" });
  let [pause, drawn] = [0, ""];

  async function refresh() {
    try {
      const result = await latest(post("try", { prompt: typed, host: hosts.value }));
      const key = JSON.stringify([result, !typed.trim()]);
      if (key !== drawn) fill(results, outcome(result));
      drawn = key;
    } catch (error) {
      drawn = "";
      fill(results, failure(error));
    }
  }

  prompt.addEventListener("input", () => {
    typed = prompt.value;
    clearTimeout(pause);
    pause = setTimeout(refresh, TYPING_PAUSE);
  });
  return { content: [prompt, results], refresh };
}

function outcome({ enabled, digest, injected, matches, captures }) {
  if (!enabled) return callout("warn", "Memory is switched off for this project, so the hooks do nothing.");
  const advice = "Ask about something that you have saved, or state a rule: “Never commit the lock file”.";
  const exact = injected && told("The exact text that the model gets", injected);
  return [
    typed.trim() ? [recalled(matches), captured(captures), exact] : empty("try", "Type a prompt", advice),
    digest && told("What every session opens with", digest),
  ];
}

/** A reason is plain words, and may end with its figures in brackets. */
function verdict([label, tone], what, reason, ...more) {
  const [, words, figures] = /^(.*?)(?: \((score .*)\))?$/s.exec(reason);
  const why = h("small", {}, `${capitalised(words)}.`, more);
  const detail = figures && h("details", {}, h("summary", {}, "Figures"), capitalised(figures));
  return h("li", {}, badge(label, tone), h("div", {}, h("p", {}, what), why, detail));
}

function section(title, rows, otherwise, more) {
  const list = rows.length ? h("ul.verdicts", {}, rows) : h("p.muted", {}, otherwise);
  return h("section.stack", { "aria-label": title }, h("h2", {}, title), list, more);
}

function recalled(matches) {
  const row = (match) =>
    verdict(
      match.injected ? ["Injected", "good"] : ["Left out", "plain"],
      topicLink(match.ref, match.title),
      match.why,
    );
  const rows = matches.map(row);
  const rest = rows.splice(matches.filter(({ injected }) => injected).length + MOST_LEFT_OUT);
  const summary = h("summary", {}, `${rest.length} more left out`);
  const more = rest.length > 0 && h("details.told", {}, summary, h("ul.verdicts", {}, rest));
  return section("Recalled", rows, "No topic is recalled for it.", more);
}

function captured(captures) {
  const row = ({ action, text, reason, kind, scope, repeats, contradicts }) =>
    verdict(ACTIONS[action], text || "The whole prompt", reason, [
      scope && !repeats && ` ${capitalised(kind)}, in ${scopeLabel(scope)}.`,
      repeats && [" It reinforces ", topicLink(repeats), "."],
      contradicts && [" It contradicts ", topicLink(contradicts), "."],
    ]);
  return section("Captured", captures.map(row), "Nothing in it would be kept.");
}
