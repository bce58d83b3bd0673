// Guards: those of a topic, and trying a call against them all. No call is ever run.

import { announceChange, latestOnly, post } from "./api.js";
import { fill, h } from "./dom.js";
import { badge, callout, failure, field, select, sourceLink, toast } from "./parts.js";
import { href } from "./route.js";
import { counted } from "./words.js";

const TYPING_PAUSE = 250; // ms
const MODES = {
  once: ["Stops once", "warn"],
  absolute: ["Always stops", "bad"],
  off: ["Switched off", "plain"],
};
const typed = { command: "", file: "", text: "", host: "" }; // outlasts a visit to a topic

export function guardsOf({ ref, guards }) {
  if (!guards.length) return null;
  const row = (guard) =>
    h(
      "li",
      {},
      h("code", {}, guard.guard),
      guard.overridden > 0 && h("small.muted", {}, `Overridden in ${counted(guard.overridden, "session")}`),
      modeMenu(guard),
    );
  return h(
    "section.guards",
    { "aria-label": "Guards" },
    h("h2", {}, "Guards"),
    h("ul", {}, guards.map(row)),
    h(
      "small.muted",
      {},
      "They come from the text, and from the Guards field of the editor. ",
      h("a", { href: href("edit", { ref }) }, "Change them"),
      " or ",
      h("a", { href: href("try", { tab: "command" }) }, "try a command"),
      ".",
    ),
  );
}

function modeMenu({ id, guard, mode }) {
  async function onchange({ target }) {
    try {
      mode = (await post("guard", { id, mode: target.value })).mode;
      toast(`${MODES[mode][0]}, in this project on this machine.`);
    } catch (error) {
      target.value = mode;
      toast(error.message, { isError: true });
    }
    announceChange();
  }
  const modes = Object.entries(MODES).map(([name, [label]]) => [name, label]);
  return select({ "aria-label": `Mode of ${guard}`, onchange }, modes, mode);
}

export function callTrial({ hosts }) {
  const latest = latestOnly();
  const results = h("section.stack", { "aria-live": "polite", "aria-label": "Guards" });
  const refresh = async () => fill(results, await latest(post("try-call", typed)).then(show, failure));
  const show = (result) => verdicts(result, hosts);
  const onchange = ({ target }) => ((typed.host = target.value), refresh());
  let pause;

  function input(name, placeholder, more) {
    function oninput({ target }) {
      typed[name] = target.value;
      clearTimeout(pause);
      pause = setTimeout(refresh, TYPING_PAUSE);
    }
    return h("input.code", { value: typed[name], placeholder, oninput, spellcheck: "false", ...more });
  }

  const choices = [["", "Any host"], ...Object.entries(hosts)];
  const content = [
    h("div.actions", {}, field("Host", select({ "aria-label": "Host", onchange }, choices, typed.host))),
    field("Command", input("command", "git push --force", { "data-focus": true })),
    h(
      "div.fields",
      {},
      field("Or an edit of this file", input("file", "src/generated/api.ts")),
      field("That adds this text", input("text", "console.log(order)")),
    ),
    results,
  ];
  return { content, refresh };
}

function verdicts({ enabled, guards }, labels) {
  if (!enabled) return callout("warn", "Guards are switched off for this project, so every call runs.");
  const isCall = Boolean(typed.command || typed.file);
  const none = isCall ? "No guard stops that." : "None yet. A rule such as “Never force-push” gets one.";
  const where = (hosts) =>
    hosts.length < Object.keys(labels).length && `, in ${hosts.map((name) => labels[name]).join(", ")}`;
  const row = ({ guard, mode, source, hosts }) =>
    h(
      "li",
      {},
      badge(...MODES[mode]),
      h("div", {}, h("p", {}, h("code", {}, guard)), h("small", {}, "From ", sourceLink(source), where(hosts))),
    );
  return [
    h("h2", {}, isCall ? "It goes against" : "Every guard"),
    guards.length ? h("ul.verdicts", {}, guards.map(row)) : h("p.muted", {}, none),
  ];
}
