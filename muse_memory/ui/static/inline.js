// Markdown within a line: code, emphasis and links. A picture becomes a link, so nothing is fetched.

import { h } from "./dom.js";
import { topicLink } from "./parts.js";

// Every repeat is bounded, so that no text takes more than linear time.
const LABEL = String.raw`(?:[^[\]]|\[[^[\]]{0,100}\]){0,300}`;
const TARGET = String.raw`<[^<>\n]{1,500}>|(?:[^\s()]|\([^\s()]{0,100}\)){1,1000}`;
const NOT_IN_URL = String.raw`\s<>()\u3000-\u303f\uff01-\uff1f`; // Chinese and Japanese put no space after one
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: "\u00a0", mdash: "—", ndash: "–", copy: "©" };
const SPAN = new RegExp(
  [
    String.raw`\\(?<escaped>[!-/:-@[-\x60{-~])`,
    // Agents write "**Why:** ..." and "**How to apply:** ..." on lines that follow each other.
    String.raw`(?<newline>(?:\\|  )\n|\n(?=\*\*[^*\n]{1,40}(?::\*\*|\*\*:)))`,
    String.raw`&(?<entity>${Object.keys(ENTITIES).join("|")});`,
    String.raw`\b(?<identifier>__[a-z][a-z_]{0,40}__)`,
    String.raw`(?<!\x60)(?<ticks>\x60{1,10})(?!\x60)(?<code>.{1,1000}?)(?<!\x60)\k<ticks>(?!\x60)`,
    String.raw`!?\[\[(?<wiki>[^[\]\n]{1,600})\]\]`,
    String.raw`!?\[(?<label>${LABEL})\](?:\( ?(?<target>${TARGET})(?<title> (?:"[^"\n]{0,300}"|'[^'\n]{0,300}'))? ?\)|\[(?<named>[^[\]]{0,300})\])`,
    String.raw`<(?<bracketed>(?:https?://|mailto:)[^\s<>]{1,1000})>`,
    String.raw`\b(?<bare>https?://(?:[^${NOT_IN_URL}]|\([^\s<>()]{0,100}\)){1,1000}(?<![.,:;!?'"*_\]]))`,
    String.raw`(?<mark>\*{1,3}|~~|(?<![\p{L}\p{N}_])_{1,3})(?![\s*_~])(?<marked>.{1,500}?)(?<![\s\\])(?!(?<=[^*]\*)\*(?!\*))\k<mark>(?![*_])(?!(?<=_)[\p{L}\p{N}])`,
  ].join("|"),
  "gsu",
);
const SAFE = /^(?:https?:\/\/|mailto:)/i;
const DEEPEST = 6;

export function inline(text, context, depth = 0) {
  if (depth > DEEPEST) return text;
  const nodes = [];
  let done = 0;
  for (const found of text.matchAll(SPAN)) {
    nodes.push(breakable(text.slice(done, found.index)), span(found, context, depth + 1) ?? found[0]);
    done = found.index + found[0].length;
  }
  return [...nodes, breakable(text.slice(done))];
}

/** Browsers take quadratic time to wrap some very long words, unless they are given places to break. */
function breakable(text) {
  return text.split(/(\S{200})/u).map((piece, number) => (number % 2 ? [piece, h("wbr")] : piece));
}

function span(found, context, depth) {
  const { escaped, identifier, entity, newline, code, mark, marked } = found.groups;
  if (escaped || identifier || entity) return escaped ?? identifier ?? ENTITIES[entity];
  if (newline) return h("br");
  if (code) return h("code", {}, code.trim() || code);
  if (mark) {
    const content = inline(marked, context, depth);
    if (mark === "~~") return h("s", {}, content);
    return mark.length === 1
      ? h("em", {}, content)
      : h("strong", {}, mark.length === 3 ? h("em", {}, content) : content);
  }
  return context.inLink ? null : anyLink(found.groups, context, depth);
}

/** A link's title is written out: a model reads it, so it must not be hidden. */
function anyLink({ wiki, bracketed, bare, label, target, title, named }, context, depth) {
  if (wiki) return wikiLink(wiki, context);
  if (bracketed || bare) return external(bracketed ?? bare, bracketed ?? bare);
  const place = target?.replace(/^<|>$/g, "") ?? context.definitions.get((named || label).toLowerCase());
  const words = label ? inline(label, { ...context, inLink: true }, depth) : place;
  const node = place && link(place, words, context);
  return node && [node, title && h("small.muted", {}, title)];
}

function external(url, label) {
  return h("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, label);
}

/** With no `targets`, as in a preview, it is not known which links lead somewhere. */
function toTopic(key, label, { targets }) {
  if (!targets) return h("span.unfollowed", {}, label);
  if (!Object.hasOwn(targets, key)) return null;
  return targets[key]
    ? topicLink(targets[key], label)
    : h("span.broken", { title: "No topic has this name" }, label);
}

function wikiLink(inside, context) {
  const [name, label = name] = inside.split(/\\?\|/);
  return toTopic(`[[${name.split(/[#^]/)[0].trim()}]]`, label, context);
}

/** Any other scheme, `javascript:` among them, is shown as it was written. */
function link(place, label, context) {
  if (SAFE.test(place)) return external(place, label);
  if (/^[^/]*:/.test(place) && !place.startsWith("agent:")) return null;
  return (
    toTopic(decoded(place.split("#")[0]).trim(), label, context) ??
    h("span.unfollowed", { title: place }, label)
  );
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
