// A unified diff, drawn line by line.

import { h } from "./dom.js";
import { button } from "./parts.js";
import { counted } from "./words.js";

const LINES_AT_ONCE = 1000;
const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** The counts in each hunk's head say where it ends: a line of text may itself start with "--- ". */
function* rowsOf(diff) {
  let [old, oldEnd, now, nowEnd, name, isFirst] = [0, 0, 0, 0, "", true];
  for (const line of diff.split("\n")) {
    const text = line.slice(1);
    if (old < oldEnd || now < nowEnd) {
      if (line[0] === "+") yield { tag: "ins", now: now++, text };
      else if (line[0] === "-") yield { tag: "del", old: old++, text };
      else yield { tag: "span", old: old++, now: now++, text };
    } else if (HUNK.test(line)) {
      const [, oldStart, oldCount = 1, start, count = 1] = HUNK.exec(line);
      [old, oldEnd, now, nowEnd] = [+oldStart, +oldStart + +oldCount, +start, +start + +count];
      if (!isFirst) yield { gap: true };
      isFirst = false;
    } else if (line.startsWith("--- ")) {
      name = line.slice(4);
    } else if (line.startsWith("+++ ")) {
      isFirst = true;
      const isGone = line === "+++ /dev/null";
      yield { file: isGone ? name : line.slice(4), isGone };
    }
  }
}

export const filesIn = (diff) => [...rowsOf(diff)].filter(({ file }) => file);

function drawn({ file, gap, tag, old, now, text }) {
  if (file) return h("div.file", {}, file);
  if (gap) return h("div.gap", {}, "⋯");
  const sign = { ins: "+", del: "−" }[tag];
  return h(`div.line.is-${tag}`, {}, h("i", {}, old), h("i", {}, now), h("b", {}, sign), h(tag, {}, text));
}

export function diffView(diff) {
  const rows = [...rowsOf(diff)];
  if (!rows.length) return h("p.muted", {}, "The text is the same.");
  const element = h("div.diff");
  function grow() {
    element.append(...rows.splice(0, LINES_AT_ONCE).map(drawn));
    if (!rows.length) return;
    const more = button(`Show more (${counted(rows.length, "line")} left)`, () => {
      more.remove();
      grow();
    });
    element.append(more);
  }
  grow();
  return element;
}
