// Health: what `doctor` says, problems first.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { button, callout, page, scopeMark } from "./parts.js";
import { ago, counted } from "./words.js";

export async function healthView() {
  const report = h("div.stack");
  const again = button("Check again", check, { symbol: "restore" });

  async function check() {
    const { checks, scopes, hooks } = await get("health");
    const problems = checks.filter(({ ok }) => !ok);
    const verdict = problems.length ? `${counted(problems.length, "problem")} found` : "No problems found";
    fill(
      report,
      h(
        "div.verdict",
        {},
        h(problems.length ? "h2.warn" : "h2.good", {}, icon(problems.length ? "warning" : "check"), verdict),
        again,
      ),
      problems.map(({ detail, remedy }) => callout("warn", detail, h("p", {}, `Fix: ${remedy}`))),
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
  return {
    element: page("Health", ["The same checks as ", h("code", {}, "muse-memory doctor"), "."], report),
  };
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
