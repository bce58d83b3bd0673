// Health: what `doctor` and `check` say, problems first.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { button, callout, page, scopeMark, sourceLink } from "./parts.js";
import { ago, capitalised, counted } from "./words.js";

export async function healthView() {
  const report = h("div.stack");
  const again = button("Check again", check, { symbol: "restore" });

  async function check() {
    const { checks, scopes, hooks, troubles } = await get("health");
    const problems = [...checks.filter(({ ok }) => !ok), ...troubles];
    const faults = problems.filter(({ line }) => line);
    const verdict = problems.length ? `${counted(problems.length, "problem")} found` : "No problems found";
    fill(
      report,
      h(
        "div.verdict",
        {},
        h(problems.length ? "h2.warn" : "h2.good", {}, icon(problems.length ? "warning" : "check"), verdict),
        again,
      ),
      problems.filter(({ line }) => !line).map(problem),
      [...new Set(faults.map(({ refs }) => refs[0]))].map((ref) => faultsIn(ref, faults)),
      h("div.tiles", {}, Object.entries(scopes).map(tile)),
      h("h2", {}, "Hooks"),
      hooks.length
        ? table(
            ["Host", "Hook", "Last ran", "Ended"],
            hooks.map((run) => [run.host, run.event, ago(run.time), ending(run)]),
          )
        : h(
            "p.muted",
            {},
            "No hook has run yet. Run ",
            h("code", {}, "muse-memory install"),
            ", then start a session.",
          ),
      h("h2", {}, "Passed"),
      table(
        ["Check", "Found"],
        checks.filter(({ ok }) => ok).map((found) => [found.check, found.detail]),
      ),
    );
  }

  await check();
  const about = [
    "What ",
    h("code", {}, "doctor"),
    " and ",
    h("code", {}, "check"),
    " find, and any conflicts.",
  ];
  return { element: page("Health", about, report) };
}

function problem({ detail, remedy, refs }) {
  const places =
    refs &&
    h(
      "div.places",
      {},
      refs.map((ref) => h("p", {}, sourceLink(ref))),
    );
  return callout("warn", refs ? capitalised(detail) : detail, places, h("p", {}, `Fix: ${remedy}`));
}

function faultsIn(ref, faults) {
  const own = faults.filter(({ refs }) => refs[0] === ref);
  const remedies = [...new Set(own.map(({ remedy }) => remedy))];
  const lines = own.map(({ line, detail }) => h("p", {}, `Line ${line}: ${detail}`));
  return callout("warn", sourceLink(ref), lines, h("p", {}, `Fix: ${remedies.join("; ")}`));
}

function tile([name, { files, pending, archived, trashed }]) {
  return h(
    "div",
    {},
    scopeMark(name),
    h("strong", {}, counted(files, "topic")),
    h("small", {}, `${pending} waiting · ${archived} archived · ${trashed} trashed`),
  );
}

function ending({ event, outcome }) {
  return event === "SessionEnd" && outcome === "killed" ? "cut short by the host (normal)" : outcome;
}

function table(heads, rows) {
  const line = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  return h(
    "table.data",
    {},
    h("thead", {}, line("th", heads)),
    h(
      "tbody",
      {},
      rows.map((cells) => line("td", cells)),
    ),
  );
}
