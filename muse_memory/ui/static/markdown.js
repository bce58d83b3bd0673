// Markdown blocks, as DOM nodes. HTML in the text is not markup here: it stays text.

import { h } from "./dom.js";
import { inline } from "./inline.js";

const DEEPEST = 12; // lists and quotes inside each other
const FENCE = /^( {0,3})(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(=+|-+)\s*$/;
const RULE = /^ {0,3}([-*_])(?: {0,3}\1){2,200}\s*$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( {0,3})([-*+]|\d{1,9}[.)])( {1,4}|$)/;
const TASK = /^\[([ xX])\] /;
const COLUMN = /^:?-+:?$/;
const DEFINITION = /^ {0,3}\[([^[\]^]{1,300})\]: *<?([^\s<>]+)>?(?: ["'(].*|\s*)$/;

/** `targets` maps links to topics. A first heading that only repeats `title` is left out. */
export function markdown(text, { targets, title } = {}) {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim() && line);
  const first = lines.findIndex(Boolean);
  if (title && HEADING.exec(lines[first] ?? "")?.[2].trimEnd() === title) lines.splice(first, 1);
  const found = lines.map((line) => DEFINITION.exec(line)).filter(Boolean);
  const definitions = new Map(found.map(([, name, target]) => [name.toLowerCase(), target]));
  return h("div.prose", {}, blocks(lines, { targets, definitions, depth: 0 }));
}

/** Each reader returns its node and the line after it, or nothing if the block is not of its kind. */
function blocks(written, context) {
  if (context.depth > DEEPEST) return [h("pre", {}, written.join("\n"))];
  const lines = written.map((line) => line.replace(/^\t+/, (tabs) => "    ".repeat(tabs.length)));
  const nodes = [];
  for (let at = 0; at < lines.length;) {
    let read = lines[at] ? fenced(written, at) : [null, at + 1]; // code keeps its tabs
    for (const reader of [indented, definition, heading, rule, quote, list, table, paragraph])
      read ||= reader(lines, at, context);
    nodes.push(read[0]);
    at = read[1];
  }
  return nodes.filter(Boolean);
}

const deeper = (context) => ({ ...context, depth: context.depth + 1 });
const indentOf = (line) => line.length - line.trimStart().length;
const code = (lines) => h("pre", {}, h("code", {}, lines.join("\n")));
const opensBlock = (line) => [FENCE, HEADING, RULE, QUOTE, ITEM].some((pattern) => pattern.test(line));

function endOf(lines, at, belongs) {
  while (at < lines.length && belongs(lines[at], at)) at++;
  return at;
}

function fenced(lines, at) {
  const [, indent, fence] = FENCE.exec(lines[at]) ?? [];
  if (!fence) return;
  const end = endOf(lines, at + 1, (line) => !(line.trim().startsWith(fence) && /^[`~]+$/.test(line.trim())));
  const block = code(
    lines.slice(at + 1, end).map((line) => line.slice(Math.min(indent.length, indentOf(line)))),
  );
  const about = lines[at].slice(indent.length + fence.length).trim();
  if (about) block.prepend(h("small", {}, about));
  return [block, end + 1];
}

/** Shown, though Markdown hides it: a model reads it, so the person who checks on it must see it. */
function definition(lines, at) {
  if (DEFINITION.test(lines[at])) return [h("p.muted", {}, h("small", {}, lines[at])), at + 1];
}

function indented(lines, at) {
  if (indentOf(lines[at]) < 4) return;
  let end = endOf(lines, at, (line) => !line || indentOf(line) >= 4);
  while (!lines[end - 1]) end--;
  return [code(lines.slice(at, end).map((line) => line.slice(4))), end];
}

/** Never an h1, which is the topic's title. */
function heading(lines, at, context) {
  const [, marks, text] = HEADING.exec(lines[at]) ?? [];
  if (marks)
    return [
      h(`h${Math.max(2, marks.length)}`, {}, inline(text.trimEnd().replace(/ #{1,6}$/, ""), context)),
      at + 1,
    ];
}

function rule(lines, at) {
  if (RULE.test(lines[at])) return [h("hr"), at + 1];
}

function quote(lines, at, context) {
  if (!QUOTE.test(lines[at])) return;
  const end = endOf(lines, at, (line) => QUOTE.test(line) || (line && !opensBlock(line)));
  return [
    h(
      "blockquote",
      {},
      blocks(
        lines.slice(at, end).map((line) => line.replace(QUOTE, "")),
        deeper(context),
      ),
    ),
    end,
  ];
}

function list(lines, at, context) {
  const first = ITEM.exec(lines[at]);
  if (!first) return;
  const items = [];
  for (
    let marker = first;
    marker?.[2].at(-1) === first[2].at(-1) && !RULE.test(lines[at]);
    marker = ITEM.exec(lines[at] ?? "")
  ) {
    // People nest with two spaces even under "1. ", and let a sentence run on without any.
    const least = marker[1].length + 2;
    const end = endOf(
      lines,
      at + 1,
      (line, n) => !line || indentOf(line) >= least || (lines[n - 1] && !opensBlock(line)),
    );
    const rest = lines
      .slice(at + 1, end)
      .map((line) => line.slice(Math.min(marker[0].length, indentOf(line))));
    items.push(item([lines[at].slice(marker[0].length), ...rest], context));
    at = end;
  }
  const start = parseInt(first[2], 10);
  return [Number.isNaN(start) ? h("ul", {}, items) : h("ol", { start }, items), at];
}

function item([first, ...rest], context) {
  const task = TASK.exec(first);
  const content = blocks([first.replace(TASK, ""), ...rest], deeper(context));
  if (!task) return h("li", {}, content);
  const checked = task[1] !== " ";
  return h(
    "li.task",
    {},
    h("input", { type: "checkbox", disabled: true, checked, "aria-label": checked ? "Done" : "To do" }),
    content,
  );
}

function cellsOf(line) {
  const cells = line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/);
  return cells.map((cell) => cell.trim().replaceAll("\\|", "|"));
}

function opensTable(lines, at) {
  return (
    lines[at].includes("|") &&
    lines[at + 1]?.includes("|") &&
    cellsOf(lines[at + 1]).every((cell) => COLUMN.test(cell))
  );
}

function table(lines, at, context) {
  if (!opensTable(lines, at)) return;
  const sides = cellsOf(lines[at + 1]).map(
    (cell) => cell.endsWith(":") && (cell.startsWith(":") ? "centred" : "right"),
  );
  const row = (tag, line) =>
    h(
      "tr",
      {},
      cellsOf(line).map((cell, n) => h(tag, { class: sides[n] }, inline(cell, context))),
    );
  const end = endOf(lines, at + 2, (line) => line.includes("|"));
  const body = lines.slice(at + 2, end).map((line) => row("td", line));
  return [h("div.wide", {}, h("table", {}, h("thead", {}, row("th", lines[at])), h("tbody", {}, body))), end];
}

function paragraph(lines, at, context) {
  const end = endOf(
    lines,
    at + 1,
    (line, n) => line && !opensBlock(line) && !UNDERLINE.test(line) && !opensTable(lines, n),
  );
  const content = inline(
    lines
      .slice(at, end)
      .map((line) => line.trimStart())
      .join("\n"),
    context,
  );
  return UNDERLINE.test(lines[end] ?? "")
    ? [h("h2", {}, content), end + 1]
    : [h("p", { dir: "auto" }, content), end];
}
