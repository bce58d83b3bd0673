// Import: the notes that other tools hold for this project. Each import is previewed first.

import { get, latestOnly, post } from "./api.js";
import { done } from "./changes.js";
import { diffView } from "./diff.js";
import { fill, h } from "./dom.js";
import { badge, button, callout, empty, page, select } from "./parts.js";
import { counted, scopeLabel } from "./words.js";

const MOST_NAMED = 200;
const OUTCOMES = {
  imported: "new",
  updated: "to update",
  archived: "to archive, being gone from the source",
  redacted: "with a credential, which is redacted",
  unchanged: "imported before",
  kept: "kept as you edited them",
  forgotten: "left out, because you put them away",
  skipped: "skipped",
};

export async function importView(overview) {
  const list = h("div.stack");
  const elsewhere = ["For any other folder of Markdown, run ", h("code", {}, "muse-memory import PATH"), "."];
  const looked = "It looked for Obsidian vaults, and for the memories and rule folders of other agents.";
  let drawn;

  async function refresh() {
    const { sources } = await get("sources");
    if (JSON.stringify(sources) === drawn) return;
    drawn = JSON.stringify(sources);
    if (!sources.length)
      fill(list, empty("import", "No other tool has notes for this project", looked, elsewhere));
    else
      fill(
        list,
        sources.map((source) => card(source, overview)),
        h("p.muted", {}, elsewhere),
      );
  }

  await refresh();
  return {
    element: page("Import", "Bring in what other tools remember. The originals are never touched.", list),
    refresh,
  };
}

function card(source, overview) {
  const latest = latestOnly();
  const plan = h("div.stack");
  const scopes = overview.scopes.map((name) => [name, `Into ${scopeLabel(name)}`]);
  const home = source.scope ?? overview.default_scope;
  const scope = select({ "aria-label": "Scope", onchange: () => fill(plan) }, scopes, home);

  async function preview(warning) {
    const request = { source: source.id, scope: scope.value };
    const report = await latest(post("import", { ...request, dry_run: true }));
    if (scope.value !== request.scope) return;
    const seen = { ...request, signature: report.signature };
    const count = writesIn(report);
    const apply = button(`Import ${counted(count, "note")}`, () => run(seen), { look: "primary" });
    const twice = `These notes are in ${scopeLabel(home)} already, so you would have them twice.`;
    fill(
      plan,
      warning,
      source.scope && source.scope !== request.scope && callout("warn", twice),
      outcomes(report),
      count > 0 &&
        h(
          "details.told",
          {},
          h("summary", {}, report.diff_is_cut ? "The start of the diff" : "The diff"),
          diffView(report.diff),
        ),
      count
        ? h(
            "div.actions",
            {},
            apply,
            button("Cancel", () => fill(plan)),
          )
        : h("p", {}, "There is nothing new to import."),
    );
  }

  async function run(request) {
    try {
      const report = await post("import", request);
      fill(plan);
      done(`Imported ${counted(writesIn(report), "note")}.`, report);
    } catch (error) {
      if (error.status !== 409) throw error;
      await preview(
        callout("warn", "The notes changed after the preview, so nothing was imported. Here is a new one."),
      );
    }
  }

  const title = h("h2", {}, source.label || source.from, " ", source.followed && badge("Followed", "good"));
  const size = `${counted(source.notes, "note")}${source.imported ? `, ${source.imported} imported` : ""} · `;
  return h(
    "article.source",
    { "aria-label": source.label || source.path },
    h(
      "header",
      {},
      h("div", {}, title, h("small", {}, size, h("code", {}, source.path))),
      !source.problem && h("div.target", {}, scope, button("Preview", preview)),
    ),
    source.problem && callout("warn", source.problem),
    plan,
  );
}

const writesIn = ({ imported, updated, archived }) => imported.length + updated.length + archived.length;

function outcomes(report) {
  function named(names) {
    const rest = names.length - MOST_NAMED;
    return h("pre", {}, names.slice(0, MOST_NAMED).join("\n"), rest > 0 && `\nand ${rest} more`);
  }
  const group = ([key, label]) =>
    report[key].length > 0 &&
    h(
      "details.told",
      { open: key === "imported" },
      h("summary", {}, `${report[key].length} ${label}`),
      named(report[key]),
    );
  return [
    report.problems.length > 0 && callout("warn", "These cannot be imported", named(report.problems)),
    Object.entries(OUTCOMES).map(group),
  ];
}
