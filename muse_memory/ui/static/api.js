// Calls to the server, each with this run's token and the current project.

import { currentRoute } from "./route.js";

const STOPPED = "The server has stopped. Run “muse-memory ui” again, and open the URL that it prints.";
const RESTARTED = "The server has been restarted. Open the new URL that “muse-memory ui” printed.";
let token = "";

/** Take the token out of the address bar. It is stored for reloads and new tabs, and dies with the server. */
export function takeToken() {
  const given = /^#token=([\w-]+)/.exec(location.hash)?.[1];
  if (given) {
    token = given;
    history.replaceState(null, "", "#/activity");
  }
  try {
    if (given) localStorage.setItem("token", given);
    token = localStorage.getItem("token") ?? token;
  } catch {
    // Storage is switched off, so the token lasts until a reload.
  }
  return Boolean(given);
}

async function call(name, query, options = {}) {
  const given = Object.entries({ project: currentRoute().params.project, ...query });
  const search = new URLSearchParams(given.filter(([, value]) => value));
  const sent = token;
  const headers = { Authorization: `Bearer ${sent}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${name}?${search}`, { ...options, headers }).catch(() => {
    throw Object.assign(new Error(STOPPED), { isCutOff: true });
  });
  if (response.status === 401 && sent !== token) return call(name, query, options); // a new one came meanwhile
  if (response.status === 401) throw Object.assign(new Error(RESTARTED), { status: 401, isCutOff: true });
  const data = await response.json();
  if (!response.ok) throw Object.assign(new Error(data.error), { status: response.status });
  return data;
}

export const get = (name, query) => call(name, query);
export const post = (name, body, query) => call(name, query, { method: "POST", body: JSON.stringify(body) });

/** A filter for promises: one that a later one has overtaken never settles. */
export function latestOnly() {
  let latest;
  return (promise) => {
    latest = promise;
    return new Promise((resolve, reject) => {
      promise.then(
        (value) => latest === promise && resolve(value),
        (error) => latest === promise && reject(error),
      );
    });
  };
}

/** Have the page read again what it shows. */
export const announceChange = () => dispatchEvent(new Event("memory-changed"));
