// The pieces that several views are made of.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { href } from "./route.js";
import { capitalised, scopeLabel } from "./words.js";

/**
 * While its action runs, further clicks are ignored. So is the second half of a double click,
 * which may land on a button that has just taken another's place. A failure is shown as a toast.
 */
export function button(label, action, { look = "plain", symbol, key } = {}) {
  const element = h(
    `button.button.${look}`,
    { type: "button", "aria-keyshortcuts": key },
    symbol && icon(symbol),
    h("span", {}, label),
    key && h("kbd", { "aria-hidden": true }, key),
  );
  element.addEventListener("click", async (event) => {
    if (event.detail > 1 || element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", true);
    try {
      await action();
    } catch (error) {
      toast(error.message, { isError: true });
    } finally {
      element.removeAttribute("aria-busy");
    }
  });
  return element;
}

/** Click the button inside `root` that shows this key. */
export function pressShortcut(root, event) {
  const buttons = [...root.querySelectorAll("[aria-keyshortcuts]")];
  const found = buttons.find((each) => each.getAttribute("aria-keyshortcuts") === event.key);
  if (!found || event.repeat) return;
  event.preventDefault();
  found.click();
}

/** `options` are [value, label] pairs. */
export function select(attributes, options, chosen) {
  const choices = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", attributes, choices);
}

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);
export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, {}, text);
export const topicLink = (ref, label = ref) => h("a", { href: href("browse", { ref }) }, label);
export const scopeMark = (name) => h("span.scope", { "data-scope": name }, scopeLabel(name));

/** A source may also be a line of an instruction file, which has no page. */
export const sourceLink = (ref, label) =>
  /^(global|folder|project-\w+|agent:[^/]+)\/.*\.md$/.test(ref) ? topicLink(ref, label) : h("code", {}, ref);

export const told = (title, text) => h("details.told", {}, h("summary", {}, title), h("pre", {}, text));

export const joined = (nodes) => nodes.map((node, number) => [number > 0 && ", ", node]);

/** What a change does to links, from its dry run. */
export function linkNotes({ relinked, broken_links }) {
  const broken = broken_links?.map((link) => h("p", {}, `From ${link}`));
  return [
    relinked && h("p.muted", {}, `Links are kept working in ${relinked.join(", ")}.`),
    broken && callout("warn", "These links will lead nowhere", broken),
  ];
}

export function page(title, about, ...content) {
  return h("div.page", {}, h("header", {}, h("h1", {}, title), h("p.muted", {}, about)), content);
}

export function empty(symbol, title, ...advice) {
  return h(
    "div.empty",
    {},
    icon(symbol),
    h("h2", {}, title),
    advice.map((line) => line && h("p", {}, line)),
  );
}

export const failure = (error) => empty("warning", "That did not work", capitalised(error.message));

export function callout(tone, title, ...content) {
  const role = tone === "bad" ? "alert" : null;
  return h(`div.callout.${tone}`, { role }, icon("warning"), h("div", {}, h("strong", {}, title), content));
}

export function toast(message, { isError = false, undo } = {}) {
  const element = h(
    isError ? "div.toast.bad" : "div.toast",
    {},
    h("span", {}, capitalised(message)),
    undo && button("Undo", undo, { look: "quiet", key: "u" }),
    h("button.button.quiet", { "aria-label": "Dismiss", onclick: () => element.remove() }, icon("close")),
  );
  fill(document.getElementById("toasts"), element);
  const leave = () => (element.matches(":hover, :focus-within") ? setTimeout(leave, 2000) : element.remove());
  if (!isError) setTimeout(leave, 10_000);
}

/** Resolves to whether the user agreed. */
export function ask(title, agree, ...content) {
  const dialog = h(
    "dialog",
    { "aria-label": title },
    h("h2", {}, title),
    h("div.stack", {}, content),
    h(
      "div.actions",
      {},
      button("Cancel", () => dialog.close()),
      button(agree, () => dialog.close("yes"), { look: "primary" }),
    ),
  );
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    dialog.close("yes");
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
