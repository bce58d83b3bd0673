// Unsaved work, which follows its topic through a rename and takes in what others change meanwhile.

import { get, post } from "./api.js";
import { href } from "./route.js";

// By the address of its editor. It is kept out of the browser's storage: it has not been redacted.
export const drafts = new Map();
export const keyOf = (project, place) => href("edit", { ...place, project });

addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());

/** Null if there is no such topic. */
export const formOf = (ref) =>
  get("draft", { ref }).catch((error) => (error.status === 422 ? null : Promise.reject(error)));

async function placeOf({ ref, stored: { identity, revision } }) {
  return (await get("whereabouts", { ref, identity, seen: revision })).ref || ref;
}

/** Returns the new REF for each old one. */
export async function followRenames(project) {
  const own = [...drafts].filter(([, draft]) => draft.ref && draft.project === project);
  const places = await Promise.all(own.map(([, draft]) => placeOf(draft)));
  const moves = new Map();
  for (const [key] of own) drafts.delete(key); // first, since one may take the name that another leaves
  own.forEach(([key, draft], number) => {
    const ref = places[number];
    if (ref !== draft.ref) moves.set(draft.ref, ref);
    const wanted = keyOf(project, { ref });
    drafts.set(drafts.has(wanted) ? key : wanted, { ...draft, ref });
  });
  return moves;
}

/**
 * The draft on top of the topic as it now stands, or null if that has gone.
 * `replaced` has a [field, line] for whatever someone else wrote where the draft has a change too.
 */
export async function caughtUp(draft, asTyped) {
  const ref = await placeOf(draft);
  const stored = await formOf(ref);
  if (!stored) return null;
  const [before, now] = [draft.stored, stored].map(asTyped);
  const [typed, replaced] = [{ ...draft.typed }, []];
  for (const [name, ours] of Object.entries(typed)) {
    const [base, theirs] = [before[name], now[name]];
    if (theirs === base || theirs === ours) continue;
    if (ours === base) typed[name] = theirs;
    else if (["text", "guard"].includes(name)) {
      const merged = await post("merge", { base, ours, theirs });
      typed[name] = merged.text;
      replaced.push(...merged.replaced.map((line) => [name, line]));
    } else replaced.push([name, theirs]);
  }
  return { ref, stored, typed, replaced };
}
