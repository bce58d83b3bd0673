// Creating and editing. Nothing is written before its diff has been shown, and typed text is never dropped.

import { get, post } from "./api.js";
import { done } from "./changes.js";
import { diffView } from "./diff.js";
import { fill, h } from "./dom.js";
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
// Unsaved work, by project and topic. It is kept out of the browser's storage: it has not been redacted.
const drafts = new Map();

addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());

/** `rescued` is the REF of a topic that has gone, whose draft is to become a new one. */
export async function editorView(overview, { ref, scope, rescued }) {
  const keyOf = (place) => href("edit", { ...place, project: overview.project });
  const key = keyOf({ ref, rescued });
  const stored = drafts.get(key)?.stored ?? (ref ? await get("draft", { ref }) : BLANK);
  const inputs = inputsFor(stored);
  const untouched = values(); // as the browser holds them, which may not be quite as they were given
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
  let revision = stored.revision;

  function values(of = inputs) {
    return Object.fromEntries(Object.entries(of).map(([name, input]) => [name, input.value]));
  }

  /** Only what was changed is sent, so that the rest of the file stays byte for byte. */
  function changed() {
    const entries = Object.entries(values()).filter(([name, value]) => value !== untouched[name]);
    const parse = { importance: Number, tags: splitAt(","), guard: splitAt("\n") };
    return Object.fromEntries(entries.map(([name, value]) => [name, parse[name]?.(value) ?? value]));
  }

  function keepDraft() {
    if (Object.keys(changed()).length) drafts.set(key, { stored, typed: values(controls) });
    else drafts.delete(key);
  }

  async function send(dry_run) {
    const [name, target] = ref ? ["edit", { ref, revision }] : ["topics", values(place)];
    try {
      return await post(name, { ...target, ...changed(), dry_run });
    } catch (error) {
      step(form, ref ? await explained(error) : refusal(error));
    }
  }

  async function explained(error) {
    const now = await get("draft", { ref }).catch((why) => (why.status === 422 ? null : { revision }));
    if (now?.revision === revision) return refusal(error);
    const safe = "Nothing was saved, and your text is still here.";
    if (!now)
      return callout(
        "bad",
        "This topic was moved or removed while you were editing",
        h("p", {}, safe),
        button("Keep it as a new topic", asNew),
      );
    const compare = button("Compare with the new version", () => {
      revision = now.revision;
      return review(
        callout(
          "warn",
          "This compares your text with the new version",
          h("p", {}, "Saving takes out the red lines, whoever wrote them."),
        ),
      );
    });
    const theirs = h("details", {}, h("summary", {}, "What the file says now"), h("pre", {}, now.text));
    return callout("bad", "The file changed while you were editing", h("p", {}, safe), theirs, compare);
  }

  function asNew() {
    drafts.delete(key);
    drafts.set(keyOf({ rescued: ref }), { stored: BLANK, typed: values() });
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
    (plan.diff ? save : actions.lastChild).focus({ preventScroll: true });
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
    fill(stage, problem, content);
    (problem ?? stage).scrollIntoView({ block: "nearest" });
    if (content === form) inputs.text.focus({ preventScroll: true });
  }

  const next = button("Review changes", review, { look: "primary" });
  const form = h(
    "div.stack.editor",
    {
      oninput: keepDraft,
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
    form,
  );
  inputs[ref ? "text" : "title"].dataset.focus = "";
  return {
    element: page(
      ref ? "Edit topic" : "New topic",
      ref ?? "One subject, in words that make sense alone.",
      stage,
    ),
  };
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
