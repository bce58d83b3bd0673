// The buttons above a topic. Each is one Change, and all can be undone.

import { latestOnly } from "./api.js";
import { changeTopic, done } from "./changes.js";
import { fill, h } from "./dom.js";
import { ask, button, callout, field, linkNotes, select } from "./parts.js";
import { go } from "./route.js";
import { capitalised } from "./words.js";

export function actionsFor(topic, overview) {
  const others = overview.projects.filter(({ id }) => id !== overview.project);

  /** The page follows the topic to where it went. */
  async function manage(action, message) {
    follow(await changeTopic("manage", topic, { action }), message, action);
  }

  function follow(result, message, action) {
    go("browse", {
      ref: `${result.scope}/${result.file}`,
      state: { archive: "archived", forget: "trash" }[action],
    });
    done(message, result);
  }

  async function share() {
    const plan = await changeTopic("manage", topic, { action: "share", dry_run: true });
    const about = h(
      "p",
      {},
      plan.kept ? "Your other projects keep it, and a copy goes to " : "It moves to ",
      h("code", {}, ".agents/memory/"),
      " in the repository. Your team gets it once you commit it.",
    );
    if (await ask("Share this topic?", "Share", about, linkNotes(plan)))
      await manage("share", "Shared. Commit it to pass it on.");
  }

  /** A name that is refused is asked for again, as it was typed. */
  async function rename(typed, refusal) {
    const now = topic.file.replace(/\.md$/, "");
    const name = h("input", { value: typed ?? now });
    const about = h("p", {}, "Links to it are rewritten in every project, and its history goes with it.");
    if (!(await ask("Rename this topic", "Rename", about, field("File name", name), refusal))) return;
    if (name.value === now) return;
    try {
      const result = await changeTopic("rename", topic, { name: name.value });
      follow(result, `Renamed to ${result.file}.`);
    } catch (error) {
      if (![400, 422].includes(error.status)) throw error;
      await rename(name.value, callout("bad", capitalised(error.message)));
    }
  }

  async function copy() {
    const [notes, latest] = [h("div.stack"), latestOnly()];
    const target = select(
      { onchange: preview },
      others.map(({ id, name }) => [id, name]),
    );
    async function preview() {
      const plan = latest(changeTopic("copy", topic, { to: target.value, dry_run: true }));
      fill(notes, await plan.then(linkNotes, (error) => callout("bad", capitalised(error.message))));
    }
    await preview();
    const about = h("p", {}, "The copy goes to that project's personal memory, and replaces nothing there.");
    if (!(await ask("Copy to another project", "Copy", about, field("To", target), notes))) return;
    const result = await changeTopic("copy", topic, { to: target.value });
    done(`Copied to ${target.selectedOptions[0].text}.`, result, target.value);
  }

  const simple = (label, symbol, action, message) =>
    button(label, () => manage(action, message), { look: "quiet", symbol });
  const forget = simple("Forget", "trash", "forget", "Moved to the trash.");
  if (topic.state !== "live") {
    const restore = button("Restore", () => manage("restore", "Restored."), { symbol: "restore" });
    return [restore, topic.state === "archived" && forget];
  }
  const edit = button("Edit", () => go("edit", { ref: topic.ref }), { symbol: "edit", key: "e" });
  if (topic.kind === "guard") return [edit, forget];
  return [
    edit,
    topic.pinned
      ? simple("Unpin", "pin", "unpin", "Unpinned.")
      : simple("Pin", "pin", "pin", "Pinned, so it opens every session."),
    topic.scope !== "project-shared" &&
      overview.scopes.includes("project-shared") &&
      button("Share", share, { look: "quiet", symbol: "share" }),
    others.length > 0 && button("Copy to…", copy, { look: "quiet", symbol: "copy" }),
    button("Rename", rename, { look: "quiet", symbol: "rename" }),
    simple("Archive", "archive", "archive", "Archived."),
    forget,
  ];
}
