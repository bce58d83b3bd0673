// Review: what waits for a decision. One card is current, and the keys act on it.

import { announceChange, get, latestOnly, post } from "./api.js";
import { done } from "./changes.js";
import { filesIn } from "./diff.js";
import { fill, h } from "./dom.js";
import { badge, button, callout, empty, page, pressShortcut, select, sourceLink } from "./parts.js";
import { scopeLabel } from "./words.js";

const WIDER = ["global", "folder"]; // other projects have these too
// Unsaved wordings, by project and proposal. Like the editor's drafts, they stay out of the browser's storage.
const wordings = new Map();

addEventListener("beforeunload", (event) => wordings.size && event.preventDefault());

export async function reviewView(overview) {
  const latest = latestOnly();
  const list = h("div.proposals");
  const due = h("div");
  let cards = new Map(); // by content, so that a card outlasts a refresh with whatever was typed in it
  let current;

  async function refresh() {
    const { proposals, due: texts } = await latest(get("proposals"));
    const lines = texts.map((text) => h("p", {}, text));
    fill(due, texts.length > 0 && callout("plain", "Filed without review when the agent's turn ends", lines));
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
  return { element: page("Review", about, list, due), refresh, onKey };
}

function card(proposal, overview, onDecided) {
  const { id, contradicts, earlier } = proposal;
  const key = `${overview.project} ${id}`;
  // Both sides are whole topics already, or it is about a guard.
  const isFixed = ["sync", "conflict"].includes(proposal.source) || proposal.kind === "guard";
  const words = h("p.words", {}, proposal.text);
  const editor = h("textarea", {
    value: wordings.get(key) ?? proposal.text,
    rows: 3,
    "aria-label": "Wording",
  });
  const scopes = [...new Set([...overview.scopes, proposal.scope])].map((name) => [name, scopeLabel(name)]);
  const scope = select(
    { "aria-label": "Scope", disabled: isFixed, onchange: rescoped },
    scopes,
    proposal.scope,
  );
  const limit = h("p.muted");
  const effects = h("dl.effects", { hidden: !contradicts });
  const latest = latestOnly();

  /** What a decision would retire, by a dry run of that very decision. */
  async function effectOf(name, more) {
    const { diff } = await post(name, { id, ...more, dry_run: true });
    return retirements(proposal, filesIn(diff), name === "reject", more.supersede);
  }

  async function showEffects() {
    if (!contradicts) return;
    const into = (supersede) => ({ scope: scope.value, supersede });
    const choices = [
      !accepting.disabled && [accepting.firstChild.textContent, "accept", into(true)],
      earlier && ["Keep both", "accept", into(false)],
      ["Reject", "reject", {}],
    ].filter(Boolean);
    async function row([label, name, more]) {
      const effect = await effectOf(name, more).then(inWords, ({ message }) => message);
      return [h("dt", {}, label), h("dd", {}, effect)];
    }
    fill(effects, await latest(Promise.all(choices.map(row))));
  }

  async function reject() {
    const retired = contradicts ? await effectOf("reject", {}).catch(() => []) : [];
    const said = retired.map((parts) => ` ${parts.join("")}`).join("");
    return decide("reject", {}, () => `Rejected.${said}`);
  }

  async function decide(name, more, message) {
    try {
      const result = await post(name, { id, ...more });
      wordings.delete(key);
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
    return decide("accept", { text, scope: scope.value, supersede }, ({ summary }) => summary);
  }

  function showEditor(isShown) {
    [words.hidden, editing.hidden] = [isShown, isShown || isFixed];
    [editor.hidden, cancelling.hidden] = [!isShown, !isShown];
  }

  function cancel() {
    wordings.delete(key);
    editor.value = proposal.text;
    element.focus();
    showEditor(false);
  }

  function edit() {
    showEditor(true);
    editor.focus();
    editor.setSelectionRange(editor.value.length, editor.value.length);
  }

  function move() {
    scope.selectedIndex = (scope.selectedIndex + 1) % scope.length;
    rescoped();
  }

  function rescoped() {
    moved();
    showEffects();
  }

  function moved() {
    const [label, remark] = earlier ? reach(contradicts.split("/")[0], scope.value, isFixed) : ["Accept"];
    accepting.disabled = !label;
    accepting.firstChild.textContent = label || "Replace";
    fill(limit, remark).hidden = !remark;
  }

  const accepting = button("Accept", () => accept(true), { look: "primary", key: "a" });
  const editing = button("Edit", edit, { key: "e" });
  const cancelling = button("Cancel", cancel);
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
    proposal.filed && h("small.muted", {}, "Already in ", sourceLink(proposal.filed)),
    words,
    editor,
    proposal.source.startsWith("tool") &&
      callout("warn", "A tool, file or page said this. Accept it only if you know it to be true."),
    contradicts &&
      h(
        "blockquote",
        {},
        h("small", {}, "Earlier, in ", sourceLink(contradicts)),
        earlier && h("p", {}, earlier),
      ),
    h(
      "div.actions",
      {},
      accepting,
      earlier && button("Keep both", () => accept(false), { key: "b" }),
      !isFixed && [editing, cancelling],
      button("Reject", reject, { key: "r" }),
      h("span.target", {}, !isFixed && button("Move", move, { look: "quiet", key: "m" }), scope),
    ),
    effects,
    limit,
  );
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Escape") element.focus();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) accepting.click();
  });
  editor.addEventListener("input", () => wordings.set(key, editor.value));
  showEditor(wordings.has(key));
  moved();
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && showEffects()).observe(element);
  return element;
}

/** Each is a sentence in three parts, of which the second is a REF. */
function retirements({ source, contradicts, filed }, files, isRejected, supersede) {
  const topics = files.filter(({ file }) => !/^\S+ proposal \w+$/.test(file));
  const isTrashed = (ref) => topics.some(({ file }) => file === ref.replace("/", "/.trash/"));
  const gone = topics.filter(({ isGone }) => isGone).map(({ file }) => file);
  const found = gone.map((ref) =>
    isTrashed(ref) ? ["Moves ", ref, " to the trash."] : ["Archives ", ref, "."],
  );
  if (supersede && !gone.includes(contradicts) && topics.some(({ file }) => file === contradicts))
    found.unshift(["Takes the earlier words out of ", contradicts, "."]);
  if (source === "conflict" && !found.length && (isRejected || supersede))
    found.push([
      "Overrules that line of ",
      isRejected ? filed : contradicts,
      ", and leaves the file as it is.",
    ]);
  return found;
}

function inWords(retired) {
  const sentence = ([before, ref, after]) => [before, sourceLink(ref), after, " "];
  return retired.length ? retired.map(sentence) : "Retires nothing.";
}

/** What accepting into one scope does to the earlier side of a conflict: the button's label, and a remark. */
function reach(earlier, into, isFixed) {
  if (isFixed && earlier !== into)
    return ["Keep this one", "Others rely on the earlier one, so it stays too."];
  if (into === "project-shared" && !isFixed)
    return ["", "A shared topic cannot replace one of your own. Keep both, then archive the earlier one."];
  if (!WIDER.includes(earlier)) return ["Replace"];
  if (into === earlier || into === "global") return ["Replace", "This replaces it for other projects too."];
  const how = `To replace it for them too, choose ${scopeLabel(earlier)}.`;
  return ["Accept here only", `Your other projects have the earlier one, so it stays. ${how}`];
}
