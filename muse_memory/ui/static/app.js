// The frame around the views. A view is {element, refresh?, navigate?, onKey?}.

import { activityView } from "./activity.js";
import { get, latestOnly, takeToken } from "./api.js";
import { browseView } from "./browse.js";
import { fill, h, isTyping } from "./dom.js";
import { editorView } from "./editor.js";
import { graphView } from "./graph.js";
import { healthView } from "./health.js";
import { icon } from "./icons.js";
import { importView } from "./import.js";
import { callout, empty, failure, pressShortcut } from "./parts.js";
import { reviewView } from "./review.js";
import { currentRoute, go, href } from "./route.js";
import { tryView } from "./try.js";

const VIEWS = new Map([
  ["activity", { label: "Activity", open: activityView }],
  ["browse", { label: "Browse", open: browseView }],
  ["review", { label: "Review", open: reviewView }],
  ["graph", { label: "Graph", open: graphView }],
  ["try", { label: "Try", open: tryView }],
  ["import", { label: "Import", open: importView }],
  ["health", { label: "Health", open: healthView }],
  ["edit", { under: "browse", open: editorView }],
]);
const main = document.querySelector("main");
const projects = document.getElementById("project");
const cutOff = document.getElementById("cut-off");
const latest = latestOnly();
const overview = {}; // shared with the views, and kept up to date in place
let startedIn; // the project that a URL with none means
let shown = {};

async function show() {
  const isNewRun = takeToken();
  const { view, params } = currentRoute();
  const name = VIEWS.has(view) ? view : "activity";
  if (!isNewRun && shown.name === name && shown.project === params.project && shown.view.navigate) {
    return shown.view.navigate(params);
  }
  shown = {};
  fill(cutOff);
  main.setAttribute("aria-busy", true);
  try {
    Object.assign(overview, await latest(get("overview")));
    if (!params.project) startedIn = overview.project;
    drawRail(name);
    shown = { name, project: params.project, view: await latest(VIEWS.get(name).open(overview, params)) };
    fill(main, shown.view.element);
    if (document.activeElement !== projects)
      (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
    main.scrollTop = 0;
  } catch (error) {
    fill(main, error.status === 401 ? locked() : failure(error), params.project && wayBack());
  }
  main.removeAttribute("aria-busy");
}

function locked() {
  const advice = [
    "Open the whole URL that ",
    h("code", {}, "muse-memory ui"),
    " printed. It is new on every run.",
  ];
  return empty("lock", "This page needs its token", advice);
}

function wayBack() {
  return h("p.centred", {}, h("a", { href: "#/browse" }, "Back to the project that it was started in"));
}

function drawRail(current) {
  const { under = current, label = "Edit" } = VIEWS.get(current);
  const links = [...VIEWS].filter(([, view]) => view.label);
  const link = ([name, view]) =>
    h(
      "a",
      { href: href(name), "aria-current": name === under ? "page" : null },
      icon(name),
      h("span", {}, view.label),
      name === "review" && overview.waiting > 0 && h("span.count", {}, overview.waiting),
    );
  fill(document.querySelector(".rail nav"), links.map(link));
  const option = ({ id, name, root }) =>
    h("option", { value: id, title: root, selected: id === overview.project }, name);
  fill(projects, overview.projects.map(option)).parentElement.hidden = false;
  fill(document.querySelector(".version"), `Version ${overview.version}`);
  document.title = `${label} · ${projects.selectedOptions[0]?.text ?? ""} · muse-memory`;
}

async function refresh() {
  const before = shown;
  if (!before.view) return;
  takeToken(); // another tab may have been given a new one
  const [now] = await Promise.allSettled([get("overview")]);
  if (shown !== before) return;
  // The view stays as it is, with whatever was typed in it.
  fill(cutOff, now.reason?.isCutOff && callout("bad", now.reason.message));
  if (!now.value) return;
  if (JSON.stringify(now.value) !== JSON.stringify(overview)) {
    Object.assign(overview, now.value);
    drawRail(shown.name);
  }
  await Promise.allSettled([before.view.refresh?.()]);
}

projects.addEventListener("change", () => {
  const view = VIEWS.get(shown.name)?.label ? shown.name : "browse";
  go(view, { project: projects.value === startedIn ? "" : projects.value });
});
addEventListener("keydown", (event) => {
  if (isTyping(event)) return;
  shown.view?.onKey?.(event);
  if (!event.defaultPrevented) pressShortcut(document.getElementById("toasts"), event);
});
addEventListener("hashchange", show);
addEventListener("memory-changed", refresh);
addEventListener("focus", refresh); // an agent may have been at work meanwhile
show();
