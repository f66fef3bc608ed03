// Where the entities of a picture go. The same graph always gets the same picture.

const STEPS = 300;
const GOLDEN_ANGLE = 2.39996;
const LABEL_HEIGHT = 46;
const MARGIN = 34;

function eachPair(nodes, visit) {
  nodes.forEach((a, n) => nodes.slice(n + 1).forEach((b) => visit(a, b, b.x - a.x, b.y - a.y)));
}

function part(a, b, dx, dy) {
  [a.x, a.y, b.x, b.y] = [a.x - dx, a.y - dy, b.x + dx, b.y + dy];
}

/** All push each other away, links pull, and the centre holds unlinked groups together. */
function settle(nodes, links) {
  for (let step = 0; step < STEPS; step++) {
    const heat = 1 - step / STEPS;
    eachPair(nodes, (a, b, dx, dy) => {
      const push = (0.1 * heat) / Math.max(dx * dx + dy * dy, 0.1);
      part(a, b, dx * push, dy * push);
    });
    for (const { from, to } of links)
      part(from, to, (from.x - to.x) * 0.06 * heat, (from.y - to.y) * 0.06 * heat);
    for (const node of nodes) [node.x, node.y] = [node.x * (1 - 0.05 * heat), node.y * (1 - 0.05 * heat)];
  }
}

function stretch(nodes, axis, length, margin) {
  const values = nodes.map((node) => node[axis]),
    low = Math.min(...values),
    span = Math.max(...values) - low;
  const used = Math.min(length - 2 * margin, 150 * Math.sqrt(nodes.length - 1) * (axis === "x" ? 1.4 : 1));
  for (const node of nodes) node[axis] = length / 2 + (span ? ((node[axis] - low) / span - 0.5) * used : 0);
}

function separateLabels(nodes, width, height) {
  const within = (value, margin, length) => Math.min(Math.max(value, margin), length - margin);
  for (let step = 0; step < STEPS / 3; step++) {
    eachPair(nodes, (a, b, dx, dy) => {
      const across = (a.width + b.width) / 2 - Math.abs(dx),
        down = LABEL_HEIGHT - Math.abs(dy);
      if (across <= 0 || down <= 0) return;
      if (across < down) part(a, b, (dx < 0 ? -across : across) / 2, 0);
      else part(a, b, 0, (dy < 0 ? -down : down) / 2);
    });
    for (const node of nodes)
      [node.x, node.y] = [within(node.x, node.width / 2, width), within(node.y, MARGIN, height)];
  }
}

/** Sets `x` and `y` on each node, which has the `width` of its label. A link joins `from` and `to`. */
export function placeNodes(nodes, links, width, height) {
  nodes.forEach((node, n) => {
    [node.x, node.y] = [Math.cos, Math.sin].map((side) => Math.sqrt(n) * side(n * GOLDEN_ANGLE));
  });
  settle(nodes, links);
  stretch(nodes, "x", width, 2 * MARGIN);
  stretch(nodes, "y", height, 1.5 * MARGIN);
  separateLabels(nodes, width, height);
}
