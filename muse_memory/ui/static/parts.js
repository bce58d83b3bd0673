// The pieces that several views are made of.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { href } from "./route.js";
import { capitalised, scopeLabel } from "./words.js";

/** While its action runs, further clicks are ignored. A failure is shown as a toast. */
export function button(label, action, { look = "plain", symbol, key } = {}) {
  const element = h(
    `button.button.${look}`,
    { type: "button", "aria-keyshortcuts": key },
    symbol && icon(symbol),
    h("span", {}, label),
    key && h("kbd", { "aria-hidden": true }, key),
  );
  element.addEventListener("click", async () => {
    if (element.hasAttribute("aria-busy")) return;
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
    content,
    h(
      "div.actions",
      {},
      button("Cancel", () => dialog.close()),
      button(agree, () => dialog.close("yes"), { look: "primary" }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
