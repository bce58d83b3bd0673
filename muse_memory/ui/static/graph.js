// Graph: topics and their links. What was used or changed lately is bright.

import { get } from "./api.js";
import { camera } from "./camera.js";
import { fill, h, svg } from "./dom.js";
import { icon } from "./icons.js";
import { layOut } from "./layout.js";
import { empty, page, scopeMark } from "./parts.js";
import { go, href } from "./route.js";
import { counted } from "./words.js";

const FADED_DAYS = 60;
const MOST_LABELS = 120;
const LABEL_COLUMNS = 28;
const WIDE = /[\u2e80-\u{1faff}]/u; // Chinese, Japanese, Korean and emoji take two columns

export async function graphView() {
  const { nodes, edges } = await get("graph");
  const advice = ["Save a few topics, and link one to another with ", h("code", {}, "[[its-name]]"), "."];
  if (!nodes.length)
    return {
      element: page(
        "Graph",
        "Topics and their links.",
        empty("graph", "There is nothing to draw yet", advice),
      ),
    };
  const byRef = new Map(nodes.map((node) => [node.ref, Object.assign(node, { neighbours: new Set() })]));
  for (const [from, to] of edges.map((ends) => ends.map((ref) => byRef.get(ref)))) {
    from.neighbours.add(to);
    to.neighbours.add(from);
  }
  nodes.sort((a, b) => b.neighbours.size - a.neighbours.size || b.touched - a.touched);
  await layOut(nodes);

  const near = svg("path", { class: "edges near" });
  const dots = nodes.map(dot);
  const world = svg(
    "g",
    { class: "world" },
    svg("path", { class: "edges", d: linesFrom(nodes) }),
    near,
    dots,
  );
  const labels = svg("g", { class: "names", "aria-hidden": true });
  const picture = svg("svg", { role: "group", "aria-label": "Topics and their links" }, world, labels);
  let [pointed, grown] = [undefined, 1];
  let found = null; // by the search
  const lens = camera(picture, nodes, (view) => {
    world.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
    // From afar the dots grow, in steps, so that they can still be seen and hit.
    const growth = Math.min(4, Math.max(1, Math.round(0.35 / view.scale)));
    if (growth !== grown)
      dots.forEach((link, n) => link.firstChild.setAttribute("r", growth * radiusOf(nodes[n])));
    grown = growth;
    const first = pointed ? [pointed, ...pointed.neighbours] : [];
    fill(
      labels,
      labelsFor(new Set([...first, ...(found ?? nodes)]), view, picture.getBoundingClientRect(), pointed),
    );
  });

  function point(event) {
    const node = byRef.get(event.target.closest("a")?.dataset.ref);
    if (node && event.type === "focusin" && event.target.matches(":focus-visible")) lens.centre(node);
    if (node === pointed) return;
    pointed = node;
    near.setAttribute("d", node ? linesFrom([node], { all: true }) : "");
    lens.redraw();
  }
  picture.addEventListener("pointerover", point);

  const count = h("small.muted", { "aria-live": "polite" });
  const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: find });
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && found?.length) go("browse", { ref: found[0].ref });
  });

  function find() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = ({ title, ref }) => {
      const names = `${title} ${ref.slice(ref.indexOf("/"))}`.toLowerCase();
      return words.every((word) => names.includes(word));
    };
    found = words.length ? nodes.filter(fits) : null;
    dots.forEach((link, n) => link.classList.toggle("dimmed", !fits(nodes[n])));
    fill(count, found && `${counted(found.length, "topic")} found`);
    lens.fit(found?.length ? found : nodes);
  }

  function onKey(event) {
    if (event.key !== "/") return lens.onKey(event);
    event.preventDefault();
    search.select();
  }

  const tool = (symbol, label, onclick) =>
    h("button.button", { "aria-label": label, title: label, onclick }, icon(symbol));
  const scopes = [...new Set(nodes.map(({ scope }) => scope))].sort();
  const element = h(
    "div.graph",
    { onfocusin: point },
    h(
      "header",
      {},
      h("h1", {}, "Graph"),
      h(
        "p.muted",
        {},
        `${counted(nodes.length, "topic")}, ${counted(edges.length, "link")}. `,
        !edges.length && advice,
      ),
      h("div.actions", {}, search, count),
    ),
    h(
      "div.tools",
      {},
      tool("plus", "Zoom in", () => lens.zoom(1.4)),
      tool("minus", "Zoom out", () => lens.zoom(1 / 1.4)),
      tool("fit", "Fit", () => lens.fit()),
    ),
    picture,
    h("footer", {}, scopes.map(scopeMark), h("span.scope.faded", {}, `Untouched for ${FADED_DAYS} days`)),
  );
  return { element, onKey };
}

const radiusOf = (node) => 7 + Math.min(11, 2 * Math.sqrt(node.neighbours.size));
const ageOf = (node) => Math.min(1, Math.max(0, Date.now() / 1000 - node.touched) / 86400 / FADED_DAYS);

function dot(node) {
  const opacity = ageOf(node) === 1 ? 0.25 : 1 - 0.4 * ageOf(node);
  const circle = svg("circle", {
    cx: node.x.toFixed(1),
    cy: node.y.toFixed(1),
    r: radiusOf(node),
    "fill-opacity": opacity.toFixed(2),
  });
  return svg(
    "a",
    {
      href: href("browse", { ref: node.ref }),
      "aria-label": node.title,
      "data-ref": node.ref,
      "data-scope": node.scope,
    },
    circle,
  );
}

/** One path for all the lines, each stopping at the rim of its dots. */
function linesFrom(nodes, { all = false } = {}) {
  function rim(node, towards) {
    const share = (radiusOf(node) + 2) / (Math.hypot(towards.x - node.x, towards.y - node.y) || 1);
    return `${(node.x + share * (towards.x - node.x)).toFixed(1)} ${(node.y + share * (towards.y - node.y)).toFixed(1)}`;
  }
  const lines = (node) =>
    [...node.neighbours]
      .filter((other) => all || node.ref < other.ref)
      .map((other) => `M${rim(node, other)}L${rim(other, node)}`);
  return nodes.flatMap(lines).join("");
}

function clipped(title, most) {
  let [text, columns] = ["", 0];
  for (const letter of title) {
    columns += WIDE.test(letter) ? 2 : 1;
    if (columns > most) return [`${text.trimEnd()}…`, most];
    text += letter;
  }
  return [text, columns];
}

/** In the order given, as many names as fit without touching. Zooming in makes room for more. */
function labelsFor(nodes, view, { width, height }, pointed) {
  const taken = [];
  const most = Math.ceil(MOST_LABELS * Math.min(1, view.scale) ** 2);
  for (const node of nodes) {
    const [centre, middle, radius] = [
      view.x + view.scale * node.x,
      view.y + view.scale * node.y,
      view.scale * radiusOf(node),
    ];
    if (centre < 0 || middle < 0 || centre > width || middle > height) continue;
    const [text, columns] = clipped(node.title, node === pointed ? width / 7 : LABEL_COLUMNS);
    const half = columns * 3.4 + 4;
    const x = Math.max(half, Math.min(width - half, centre));
    const isFree = (y) =>
      taken.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - y) > 16);
    const y = [middle + radius + 15, middle - radius - 7].find(isFree);
    if (y && taken.push({ x, y, half, text, node }) === most) break;
  }
  return taken.map(({ x, y, text, node }) =>
    svg("text", { x, y, class: ageOf(node) === 1 && node !== pointed && "faded" }, text),
  );
}
