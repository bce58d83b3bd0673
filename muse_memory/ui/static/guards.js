// Guards: those of a topic, and trying a call against them all. No call is ever run.

import { announceChange, latestOnly, post } from "./api.js";
import { fill, h } from "./dom.js";
import { badge, callout, failure, field, select, sourceLink, toast, told } from "./parts.js";
import { href } from "./route.js";
import { counted } from "./words.js";

const TYPING_PAUSE = 250; // ms
const MODES = {
  once: ["Stops once", "warn"],
  absolute: ["Always stops", "bad"],
  off: ["Switched off", "plain"],
};
const typed = { command: "", file: "", text: "" }; // outlasts a visit to a topic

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

export function callTrial(menu, { hosts }) {
  const latest = latestOnly();
  const results = h("section.stack", { "aria-live": "polite", "aria-label": "Guards" });
  let [pause, drawn] = [0, ""];

  async function refresh() {
    const call = { ...typed, host: menu.value };
    try {
      const result = await latest(post("try-call", call));
      const key = JSON.stringify([call, result]);
      if (key !== drawn) fill(results, verdicts(result, call, hosts));
      drawn = key;
    } catch (error) {
      drawn = "";
      fill(results, failure(error));
    }
  }

  function input(name, placeholder, more) {
    function oninput({ target }) {
      typed[name] = target.value;
      clearTimeout(pause);
      pause = setTimeout(refresh, TYPING_PAUSE);
    }
    return h("input.code", { value: typed[name], placeholder, oninput, spellcheck: "false", ...more });
  }

  const content = [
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

function verdicts({ enabled, guards, reason }, { command, file, host }, labels) {
  if (!enabled) return callout("warn", "Guards are switched off for this project, so every call runs.");
  const isCall = Boolean(command || file);
  const where = (hosts) =>
    hosts.length < Object.keys(labels).length && `, in ${hosts.map((name) => labels[name]).join(", ")}`;
  const when = (guard) => guard.startsWith("first:") && ". It applies once the session has edited a file.";
  const row = ({ guard, mode, source, hosts }) =>
    h(
      "li",
      {},
      badge(...MODES[mode]),
      h(
        "div",
        {},
        h("p", {}, h("code", {}, guard)),
        h("small", {}, "From ", sourceLink(source), where(hosts), when(guard)),
      ),
    );
  const list = (some) => some.length > 0 && h("ul.verdicts", {}, some.map(row));
  const own = guards.filter(({ hosts }) => hosts.includes(host));
  const others = guards.filter((guard) => !own.includes(guard));
  const verdict = reason ? `${labels[host]} stops it` : `${labels[host]} lets it run`;
  const none = isCall ? "No guard stops that." : "None yet. A rule such as “Never force-push” gets one.";
  return [
    h("h2", {}, isCall ? verdict : `Every guard in ${labels[host]}`),
    list(own) || (!reason && h("p.muted", {}, none)),
    reason && told("The exact text that the model gets", reason),
    others.length > 0 && [h("h3", {}, "Only in other hosts"), list(others)],
  ];
}
