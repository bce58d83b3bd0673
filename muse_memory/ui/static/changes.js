// What follows a write: say what happened, offer to undo it, and read everything again.

import { announceChange, post } from "./api.js";
import { toast } from "./parts.js";
import { currentRoute } from "./route.js";

export async function undo(change, project = currentRoute().params.project) {
  const { hint } = await post("undo", { change }, { project });
  toast(hint ? `Undone, but ${hint}.` : "Undone.");
  announceChange();
}

export function done(message, { change }, project = currentRoute().params.project) {
  toast(message, { undo: change && (() => undo(change, project)) });
  announceChange();
}

/** Change a topic, provided that it is still what the page shows. */
export async function changeTopic(name, topic, more) {
  try {
    return await post(name, { ref: topic.ref, revision: topic.revision, ...more });
  } catch (error) {
    announceChange();
    if (error.status !== 409) throw error;
    throw new Error("The file changed since you opened it, so nothing was done. This is how it stands now.");
  }
}
