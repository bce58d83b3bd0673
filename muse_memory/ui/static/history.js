// A topic's versions: who made each and when, what it changed, and the way back to it.

import { get, latestOnly } from "./api.js";
import { changeTopic, done } from "./changes.js";
import { diffView } from "./diff.js";
import { fill, h } from "./dom.js";
import { ask, badge, button, failure, linkNotes, select } from "./parts.js";
import { exactly, person } from "./words.js";

const DONE = {
  save: "saved",
  edit: "edited",
  capture: "filed",
  approve: "accepted",
  import: "imported",
  revert: "restored",
  pin: "pinned",
  unpin: "unpinned",
  share: "shared",
  rename: "renamed",
  copy: "copied",
  undo: "put back",
};

export async function historyOf(topic) {
  const versions = (await get("history", { ref: topic.ref })).versions.reverse();
  const current = versions.find(({ revision }) => revision === topic.revision) ?? versions[0];
  return h(
    "div.versions",
    {},
    versions.map((version) => entry(topic, version, current)),
  );
}

function entry(topic, version, current) {
  const number = version.version;
  const latest = latestOnly();
  const changes = h("div");

  async function compare(against) {
    const pair = against === "current" ? { old: current.version, new: number } : { new: number };
    fill(
      changes,
      await latest(get("diff", { ref: topic.ref, ...pair })).then(({ diff }) => diffView(diff), failure),
    );
  }

  async function restore() {
    const plan = await changeTopic("revert", topic, { version: number, dry_run: true });
    if (plan.broken_links && !(await ask(`Restore version ${number}?`, "Restore", linkNotes(plan)))) return;
    const result = await changeTopic("revert", topic, { version: number });
    done(`Version ${number} is back${result.hint ? `, but ${result.hint}` : ""}.`, result);
  }

  const choices = [
    ["before", "What this version changed"],
    ["current", "What restoring it would change"],
  ];
  const menu = select({ "aria-label": "Compare", onchange: () => compare(menu.value) }, choices);
  const who =
    version.actor === "outside"
      ? "edited outside muse-memory"
      : `${DONE[version.verb] ?? version.verb} by ${person(version.actor)}`;
  const element = h(
    "details",
    { open: version === current, ontoggle: () => element.open && compare(menu.value) },
    h(
      "summary",
      {},
      h("strong", {}, `Version ${number}`),
      h("span", {}, who),
      version === current && badge("Current", "good"),
      h("time", {}, exactly(version.time)),
    ),
    version !== current &&
      h(
        "div.actions",
        {},
        menu,
        topic.state === "live" && button("Restore this version", restore, { symbol: "restore" }),
      ),
    changes,
  );
  return element;
}
