// Creating and editing. Nothing is written before its diff has been shown, and typed text is never dropped.

import { get, post } from "./api.js";
import { done } from "./changes.js";
import { diffView } from "./diff.js";
import { fill, h } from "./dom.js";
import { caughtUp, drafts, followRenames, formOf, keyOf } from "./drafts.js";
import { markdown } from "./markdown.js";
import { ask, button, callout, field, joined, linkNotes, page, select } from "./parts.js";
import { go, href } from "./route.js";
import { capitalised, scopeLabel } from "./words.js";

const BLANK = {
  title: "",
  description: "",
  kind: "",
  tags: [],
  importance: 3,
  expires: "",
  guard: [],
  text: "",
};
const KINDS = ["rule", "preference", "decision", "fact", "fix", "gotcha", "note"];
const IMPORTANCES = [
  ["1", "1, lowest"],
  ["2", "2"],
  ["3", "3, usual"],
  ["4", "4"],
  ["5", "5, opens every session"],
];

/** `rescued` is the REF of a topic that has gone, whose draft is to become a new one. */
export async function editorView(overview, { ref, scope, rescued }) {
  const { project } = overview;
  const moved = (await followRenames(project)).get(ref);
  if (moved && !(await formOf(ref))) ref = relocated(moved);
  let key = keyOf(project, { ref, rescued });
  let { stored, replaced = [] } = drafts.get(key) ?? { stored: ref ? await get("draft", { ref }) : BLANK };
  const inputs = inputsFor(stored);
  const home = [scope, overview.default_scope].find((name) => overview.scopes.includes(name));
  const place = {
    scope: select(
      {},
      overview.scopes.map((name) => [name, scopeLabel(name)]),
      home,
    ),
    name: h("input", { placeholder: "From the title" }),
  };
  const controls = { ...inputs, ...place };
  for (const [name, value] of Object.entries(drafts.get(key)?.typed ?? {})) controls[name].value = value;

  /** Only what was changed is sent, so that the rest of the file stays byte for byte. */
  function changed() {
    const untouched = asTyped(stored);
    const entries = Object.entries(values(inputs)).filter(([name, value]) => value !== untouched[name]);
    const parse = { importance: Number, tags: splitAt(","), guard: splitAt("\n") };
    return Object.fromEntries(entries.map(([name, value]) => [name, parse[name]?.(value) ?? value]));
  }

  function keepDraft() {
    if (Object.keys(changed()).length)
      drafts.set(key, { project, ref, stored, replaced, typed: values(controls) });
    else drafts.delete(key);
  }

  async function send(dry_run) {
    const [name, target] = ref ? ["edit", { ref, revision: stored.revision }] : ["topics", values(place)];
    try {
      return await post(name, { ...target, ...changed(), dry_run });
    } catch (error) {
      if (ref && [409, 422].includes(error.status)) await catchUp(error);
      else step(form, refusal(error));
    }
  }

  /** Take in what has happened to the file meanwhile. Saving then needs a look at the new diff. */
  async function catchUp(error) {
    const now = await caughtUp({ ref, stored, typed: values(inputs) }, asTyped);
    if (!now) {
      const safe = h("p", {}, "Nothing was saved, and your text is still here.");
      const title = "This topic was moved or removed while you were editing";
      return step(form, callout("bad", title, safe, button("Keep it as a new topic", asNew)));
    }
    if (now.ref === ref && now.stored.revision === stored.revision) return step(form, refusal(error));
    const news = [
      now.ref !== ref && h("p", {}, `It is now ${now.ref}.`),
      now.stored.revision !== stored.revision &&
        h("p", {}, "Its changes to other lines are merged into your text."),
    ];
    drafts.delete(key);
    [ref, stored, replaced] = [relocated(now.ref), now.stored, [...replaced, ...now.replaced]];
    key = keyOf(project, { ref });
    for (const [name, value] of Object.entries(now.typed)) inputs[name].value = value;
    fill(subject, ref);
    keepDraft();
    await review(callout("plain", "The file changed while you were editing, so nothing is saved yet", news));
  }

  /** It stays for as long as saving would take out what someone else wrote. */
  function warnOfLoss() {
    const lost = replaced.filter(([name, line]) => !inputs[name].value.split("\n").includes(line));
    const lines = lost.map(([name, line]) => (name === "text" ? line : `${name}: ${line}`));
    const title = "You both changed the same lines. Saving removes theirs:";
    fill(loss, lost.length > 0 && callout("bad", title, h("pre", {}, lines.join("\n")))).hidden =
      !lost.length;
  }

  function asNew() {
    drafts.delete(key);
    drafts.set(keyOf(project, { rescued: ref }), { stored: BLANK, typed: values(inputs) });
    go("edit", { rescued: ref, scope: ref.split("/")[0] });
  }

  async function review(warning) {
    const plan = await send(true);
    if (!plan) return;
    const redacted =
      plan.redacted &&
      callout(
        "warn",
        "A credential will be redacted",
        h("p", {}, "Memory keeps no secrets. Note where it is kept instead."),
      );
    const save = button("Save", commit, { look: "primary" });
    const actions = h(
      "div.actions",
      {},
      plan.diff && save,
      button("Back to editing", () => step(form)),
    );
    step(h("div.stack", {}, warning, redacted, linkNotes(plan), diffView(plan.diff), actions));
    (plan.diff && loss.hidden ? save : actions.lastChild).focus({ preventScroll: true });
  }

  async function commit() {
    const result = await send(false);
    if (!result) return;
    drafts.delete(key);
    go("browse", { ref: `${result.scope}/${result.file}` });
    done("Saved.", result);
  }

  async function cancel() {
    if (
      drafts.has(key) &&
      !(await ask("Discard your changes?", "Discard", h("p", {}, "They have not been saved.")))
    )
      return;
    drafts.delete(key);
    go("browse", { ref });
  }

  function step(content, problem) {
    warnOfLoss();
    fill(stage, problem, loss, content);
    (problem ?? stage).scrollIntoView({ block: "nearest" });
    if (content === form) inputs.text.focus({ preventScroll: true });
  }

  const loss = h("div");
  const subject = h("span", {}, ref ?? "One subject, in words that make sense alone.");
  const next = button("Review changes", review, { look: "primary" });
  const form = h(
    "div.stack.editor",
    {
      oninput: () => {
        keepDraft();
        warnOfLoss();
      },
      onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && next.click(),
    },
    field("Title", inputs.title),
    !ref && h("div.fields", {}, field("Scope", place.scope), field("File name", place.name)),
    writingArea(inputs.text),
    field("Description", inputs.description),
    h(
      "div.fields",
      {},
      field("Kind", inputs.kind),
      field("Tags", inputs.tags),
      field("Importance", inputs.importance),
      field("Expires", inputs.expires),
    ),
    field("Guards, one a line, beside those that a rule's words give", inputs.guard),
    h(
      "datalist",
      { id: "kinds" },
      KINDS.map((value) => h("option", { value })),
    ),
    h(
      "div.actions",
      {},
      next,
      button("Cancel", cancel),
      h("span.muted.hint", {}, h("kbd", {}, "Ctrl"), " ", h("kbd", {}, "Enter")),
    ),
  );
  const stage = h(
    "div.stack",
    {},
    drafts.has(key) && callout("plain", "These are your unsaved changes from earlier."),
    !ref && otherDrafts(key),
    loss,
    form,
  );
  warnOfLoss();
  inputs[ref ? "text" : "title"].dataset.focus = "";
  return { element: page(ref ? "Edit topic" : "New topic", subject, stage) };
}

const values = (inputs) =>
  Object.fromEntries(Object.entries(inputs).map(([name, { value }]) => [name, value]));
/** As the browser holds them, which may not be quite as they were given. */
const asTyped = (stored) => values(inputsFor(stored));

function relocated(ref) {
  history.replaceState(null, "", href("edit", { ref }));
  return ref;
}

const splitAt = (mark) => (text) =>
  text
    .split(mark)
    .map((item) => item.trim())
    .filter(Boolean);

/** A draft's key is the address of its editor. */
function otherDrafts(own) {
  const link = ([key, { typed }]) =>
    h("a", { href: key }, typed.title || typed.text.slice(0, 40) || "Untitled");
  const others = [...drafts].filter(([key]) => key !== own);
  return others.length > 0 && h("p.muted", {}, "Also unsaved: ", joined(others.map(link)));
}

function refusal(error) {
  return callout("bad", "Nothing was saved", h("p", {}, capitalised(error.message)));
}

function inputsFor(stored) {
  return {
    title: h("input", { value: stored.title, placeholder: "From the first line" }),
    text: h("textarea", {
      value: stored.text,
      rows: 14,
      "aria-label": "Text",
      placeholder: "Markdown. Link to another topic with [[its-name]].",
    }),
    description: h("input", { value: stored.description, placeholder: "When should this come up?" }),
    kind: h("input", { value: stored.kind, list: "kinds", placeholder: "From the text" }),
    tags: h("input", { value: stored.tags.join(", "), placeholder: "deploy, staging" }),
    importance: select({}, IMPORTANCES, String(stored.importance)),
    guard: h("textarea.code", {
      value: stored.guard.join("\n"),
      rows: 2,
      placeholder: "run: git push --force",
    }),
    expires: h("input", { type: "date", value: stored.expires.slice(0, 10) }),
  };
}

function writingArea(text) {
  const preview = h("div.preview", { hidden: true });
  const tab = (label) =>
    h("button", { "aria-pressed": label === "Write", onclick: () => show(label) }, label);
  const tabs = [tab("Write"), tab("Preview")];
  function show(label) {
    for (const each of tabs) each.ariaPressed = each.textContent === label;
    [text.hidden, preview.hidden] = [label !== "Write", label === "Write"];
    if (text.hidden) fill(preview, markdown(text.value));
  }
  return h("div.writing", {}, h("div.tabs", {}, tabs), text, preview);
}
