// Review: what waits for a decision. One card is current, and the keys act on it.

import { announceChange, get, latestOnly, post } from "./api.js";
import { done } from "./changes.js";
import { fill, h } from "./dom.js";
import { badge, button, callout, empty, page, pressShortcut, select, topicLink } from "./parts.js";
import { scopeLabel } from "./words.js";

export async function reviewView(overview) {
  const latest = latestOnly();
  const list = h("div.proposals");
  let cards = new Map(); // by content, so that a card outlasts a refresh with whatever was typed in it
  let current;

  async function refresh() {
    const { proposals } = await latest(get("proposals"));
    const keys = proposals.map((proposal) => JSON.stringify(proposal));
    if (cards.size && keys.join() === [...cards.keys()].join()) return;
    draw(
      keys.map((key, number) => [key, cards.get(key) ?? card(proposals[number], overview, () => drop(key))]),
    );
  }

  /** At once, so that the next key goes to the next card. */
  function drop(key) {
    draw([...cards].filter(([other]) => other !== key));
  }

  function draw(entries) {
    const place = Math.max(0, [...cards.values()].indexOf(current));
    cards = new Map(entries);
    const all = [...cards.values()];
    const about = "What is doubtful, or came from a tool, waits here until you decide.";
    const focused = document.activeElement;
    fill(list, all.length ? all : empty("check", "Nothing is waiting", about));
    // Were the focus to move from a field to its card, the next letters typed would accept or reject.
    if (list.contains(focused)) focused.focus({ preventScroll: true });
    else choose(all.includes(current) ? current : (all[place] ?? all.at(-1)));
  }

  function choose(chosen, { focus = true } = {}) {
    if (!chosen) return;
    current = chosen;
    for (const each of cards.values()) each.ariaCurrent = each === chosen ? "true" : null;
    if (focus) chosen.focus();
  }

  function onKey(event) {
    const by = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!cards.size) return;
    if (!by) return pressShortcut(current, event);
    event.preventDefault();
    choose(by > 0 ? current.nextElementSibling : current.previousElementSibling);
  }

  list.addEventListener("focusin", (event) => choose(event.target.closest(".proposal"), { focus: false }));
  await refresh();
  const about = [
    "Proposals and conflicts, the most valuable first. ",
    h("span.hint", {}, "Move with ", h("kbd", {}, "j"), " and ", h("kbd", {}, "k"), "."),
  ];
  return { element: page("Review", about, list), refresh, onKey };
}

function card(proposal, overview, onDecided) {
  const { id, contradicts, earlier } = proposal;
  const isFromSync = proposal.source === "sync"; // both sides are whole topics already
  const words = h("p.words", {}, proposal.text);
  const editor = h("textarea", { value: proposal.text, rows: 3, "aria-label": "Wording", hidden: true });
  const scopes = [...new Set([...overview.scopes, proposal.scope])].map((name) => [name, scopeLabel(name)]);
  const scope = select(
    { "aria-label": "Scope", disabled: isFromSync, onchange: moved },
    scopes,
    proposal.scope,
  );
  const limit = h(
    "p.muted",
    { hidden: true },
    "A shared topic cannot replace one of your own. Keep both, then archive the earlier one.",
  );

  async function decide(name, more, message) {
    try {
      const result = await post(name, { id, ...more });
      onDecided();
      done(message(result), result);
    } catch (error) {
      announceChange(); // it may have been settled elsewhere
      throw error;
    }
  }

  function accept(supersede) {
    if (!editor.value.trim()) throw new Error("The wording is empty. Write it, or reject the proposal.");
    const text = editor.hidden ? "" : editor.value;
    const filed = ({ files, superseded: [old] }) =>
      `Filed as ${files[0]}${old ? `, in place of ${old}` : ""}`;
    return decide("accept", { text, scope: scope.value, supersede }, filed);
  }

  function edit() {
    [words.hidden, editor.hidden] = [true, false];
    editor.focus();
    editor.setSelectionRange(editor.value.length, editor.value.length);
  }

  function move() {
    scope.selectedIndex = (scope.selectedIndex + 1) % scope.length;
    moved();
  }

  function moved() {
    accepting.disabled = Boolean(earlier) && scope.value === "project-shared";
    limit.hidden = !accepting.disabled;
  }

  const accepting = button(earlier ? "Replace" : "Accept", () => accept(true), { look: "primary", key: "a" });
  const element = h(
    "article.proposal",
    { tabindex: -1, "aria-label": proposal.text },
    h(
      "header",
      {},
      badge(proposal.kind),
      contradicts && badge("Conflict", "warn"),
      h("span", {}, `From ${proposal.origin}`),
      h("small", {}, `Expires ${proposal.expires}`),
    ),
    words,
    editor,
    proposal.source.startsWith("tool") &&
      callout("warn", "A tool, file or page said this. Accept it only if you know it to be true."),
    contradicts &&
      h(
        "blockquote",
        {},
        h("small", {}, "Earlier, in ", topicLink(contradicts)),
        earlier && h("p", {}, earlier),
      ),
    h(
      "div.actions",
      {},
      accepting,
      earlier && button("Keep both", () => accept(false), { key: "b" }),
      !isFromSync && button("Edit", edit, { key: "e" }),
      button("Reject", () => decide("reject", {}, () => "Rejected."), { key: "r" }),
      h("span.target", {}, !isFromSync && button("Move", move, { look: "quiet", key: "m" }), scope),
    ),
    limit,
  );
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Escape") element.focus();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) accepting.click();
  });
  return element;
}
