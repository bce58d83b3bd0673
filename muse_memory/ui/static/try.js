// Try a prompt: what the hooks would tell the model, and what they would keep. It writes nothing.

import { latestOnly, post } from "./api.js";
import { fill, h } from "./dom.js";
import { badge, callout, empty, failure, page, topicLink } from "./parts.js";
import { capitalised, scopeLabel } from "./words.js";

const TYPING_PAUSE = 250; // ms
const ACTIONS = {
  file: ["Filed", "good"],
  hold: ["Held for review", "warn"],
  skip: ["Passed over", "plain"],
};
let typed = ""; // outlasts a visit to a topic

export async function tryView() {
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
      const result = await latest(post("try", { prompt: typed }));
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
  await refresh();
  const about = "See what a prompt would recall and teach, in a new session. Nothing is saved or counted.";
  return { element: page("Try a prompt", about, prompt, results), refresh };
}

function outcome({ enabled, digest, injected, matches, captures }) {
  if (!enabled) return callout("warn", "Memory is switched off for this project, so the hooks do nothing.");
  const advice = "Ask about something that you have saved, or state a rule: “Never commit the lock file”.";
  return [
    typed.trim() ? [recalled(matches, injected), captured(captures)] : empty("try", "Type a prompt", advice),
    digest && told("What every session opens with", digest),
  ];
}

const told = (title, text) => h("details.told", {}, h("summary", {}, title), h("pre", {}, text));

/** A reason is plain words, and may end with its figures in brackets. */
function verdict([label, tone], what, reason, ...more) {
  const [, words, figures] = /^(.*?)(?: \((score .*)\))?$/s.exec(reason);
  const why = h("small", {}, `${capitalised(words)}.`, more);
  const detail = figures && h("details", {}, h("summary", {}, "Figures"), capitalised(figures));
  return h("li", {}, badge(label, tone), h("div", {}, h("p", {}, what), why, detail));
}

function section(title, rows, otherwise, ...more) {
  const list = rows.length ? h("ul.verdicts", {}, rows) : h("p.muted", {}, otherwise);
  return h("section.stack", { "aria-label": title }, h("h2", {}, title), list, more);
}

function recalled(matches, injected) {
  const row = (match) =>
    verdict(
      match.injected ? ["Injected", "good"] : ["Left out", "plain"],
      topicLink(match.ref, match.title),
      match.why,
    );
  return section(
    "Recalled",
    matches.map(row),
    "No topic shares a word with it, so the hook stays silent.",
    injected && told("The exact text that the model gets", injected),
  );
}

function captured(captures) {
  const row = ({ action, text, reason, kind, scope, repeats, contradicts }) =>
    verdict(ACTIONS[action], text || "The whole prompt", reason, [
      action !== "skip" && !repeats && ` ${capitalised(kind)}, in ${scopeLabel(scope)}.`,
      repeats && [" It reinforces ", topicLink(repeats), "."],
      contradicts && [" It contradicts ", topicLink(contradicts), "."],
    ]);
  return section("Captured", captures.map(row), "Nothing in it would be kept.");
}
