// Where each node of the graph goes. The same graph always gets the same picture.

const SPACING = 70;
const REACH = 2.5 * SPACING; // nodes repel only within this, which keeps a step near linear
const STEPS = 120;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Set `x` and `y` on each node, which has `neighbours`. Groups go in the middle, loners around them. */
export async function layOut(nodes) {
  const groups = groupsOf(nodes).sort((a, b) => b.length - a.length);
  const placed = [];
  let turn = 0;
  for (const group of groups) {
    await settle(group);
    const radius = group.reduce((most, { x, y }) => Math.max(most, Math.hypot(x, y)), 0) + SPACING * 0.4;
    const isClear = ({ x, y }) =>
      placed.every((other) => Math.hypot(other.x - x, other.y - y) >= other.radius + radius);
    while (!isClear(onSpiral(turn))) turn++;
    const centre = onSpiral(turn++);
    if (group.length > 1) placed.push({ ...centre, radius });
    for (const node of group) Object.assign(node, { x: node.x + centre.x, y: node.y + centre.y });
  }
}

function onSpiral(turn) {
  const distance = SPACING * 0.6 * Math.sqrt(turn);
  return { x: distance * Math.cos(turn * GOLDEN_ANGLE), y: distance * Math.sin(turn * GOLDEN_ANGLE) };
}

/** The connected groups, each breadth first from its busiest node, and set out in rings around that. */
function groupsOf(nodes) {
  const seen = new Set();
  const groups = [];
  for (const first of [...nodes].sort((a, b) => b.neighbours.size - a.neighbours.size)) {
    if (seen.has(first)) continue;
    const group = [first];
    seen.add(Object.assign(first, { from: 0, width: 2 * Math.PI }));
    for (const [number, node] of group.entries()) {
      const [distance, angle] = [SPACING * 0.7 * Math.sqrt(number), node.from + node.width / 2];
      Object.assign(node, { x: distance * Math.cos(angle), y: distance * Math.sin(angle) });
      const children = [...node.neighbours].filter((other) => !seen.has(other));
      const width = node.width / children.length;
      children.forEach((child, place) => {
        seen.add(Object.assign(child, { from: node.from + place * width, width }));
        group.push(child);
      });
    }
    groups.push(group);
  }
  return groups;
}

async function settle(group) {
  if (group.length === 1) return;
  let rested = performance.now();
  for (let step = 0; step < STEPS; step++) {
    move(group, SPACING * 0.4 * (1 - step / STEPS));
    if (performance.now() - rested < 30) continue;
    await new Promise((resume) => setTimeout(resume)); // the page stays usable meanwhile
    rested = performance.now();
  }
  const middle = (axis) => group.reduce((sum, node) => sum + node[axis], 0) / group.length;
  const [x, y] = [middle("x"), middle("y")];
  for (const node of group) Object.assign(node, { x: node.x - x, y: node.y - y });
}

function move(group, furthest) {
  const cellOf = (node) => Math.floor(node.x / REACH) * 4096 + Math.floor(node.y / REACH);
  const cells = new Map(group.map((node) => [cellOf(node), []]));
  for (const node of group) cells.get(cellOf(node)).push(node);
  for (const node of group) {
    let [x, y] = [0, 0];
    for (const offset of [-4097, -4096, -4095, -1, 0, 1, 4095, 4096, 4097]) {
      for (const other of cells.get(cellOf(node) + offset) ?? []) {
        const [dx, dy] = [node.x - other.x, node.y - other.y];
        const square = dx * dx + dy * dy;
        if (!square || square > REACH * REACH) continue;
        x += (dx * SPACING * SPACING) / square;
        y += (dy * SPACING * SPACING) / square;
      }
    }
    for (const other of node.neighbours) {
      x += other.x - node.x;
      y += other.y - node.y;
    }
    const share = Math.min(0.3, furthest / (Math.hypot(x, y) || 1));
    node.x += x * share;
    node.y += y * share;
  }
}
