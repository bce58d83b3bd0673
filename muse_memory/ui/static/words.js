// How the page words scopes, people, counts and times.

import { h } from "./dom.js";

const SCOPES = {
  global: "Global",
  "project-personal": "Personal",
  "project-shared": "Shared",
  folder: "Folder",
};
const PEOPLE = {
  user: "you",
  agent: "the agent",
  assistant: "the assistant",
  tool: "a tool",
  shared: "the repository",
  session: "a session",
  hook: "automatic capture",
  outside: "an outside edit",
};
const UNITS = { year: 365 * 86400, month: 30 * 86400, day: 86400, hour: 3600, minute: 60 };
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const EXACT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const scopeLabel = (name) => SCOPES[name] ?? name.replace("agent:", "Agent ");
export const person = (name) => (Object.hasOwn(PEOPLE, name) ? PEOPLE[name] : name);
/** A REF or a path at the start stays as it is spelled. */
export const capitalised = (text) => text.replace(/^(?!\S*\/)./, (first) => first.toUpperCase());
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A moment is seconds since 1970, or an ISO timestamp. */
const dateOf = (moment) => new Date(typeof moment === "number" ? moment * 1000 : moment);

export function exactly(moment) {
  const date = dateOf(moment);
  return Number.isNaN(+date) ? String(moment) : EXACT.format(date);
}

export function ago(moment) {
  const seconds = (dateOf(moment) - Date.now()) / 1000;
  const [unit, length] = Object.entries(UNITS).find(([, size]) => Math.abs(seconds) >= size) ?? [];
  const text = unit ? RELATIVE.format(Math.trunc(seconds / length), unit) : "just now";
  return h("time", { title: exactly(moment) }, text);
}
