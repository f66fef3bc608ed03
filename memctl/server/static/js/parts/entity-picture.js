// The picture of entities and what joins them.

import { svg } from "../dom.js";
import { linkWith } from "../route.js";
import { t } from "../text/translate.js";
import { placeNodes } from "./placing.js";

const WIDE = { width: 700, height: 560, most: 40 };
const NARROW = { width: 350, height: 440, most: 16 };
const LABEL_CHARACTERS = 20;

function nodeOf(entity, mostMentions) {
  const letters = [...entity.name];
  const label =
    letters.length > LABEL_CHARACTERS ? `${letters.slice(0, LABEL_CHARACTERS - 1).join("")}…` : entity.name;
  const width = [...label].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 13 : 7.5), 14);
  return { ...entity, label, width, radius: 5 + 9 * Math.sqrt(entity.mentions / mostMentions) };
}

/** It stops at the rim of the circle that it points to. */
function drawnLink({ from, to, kind, count }) {
  const short = (to.radius + 3) / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  const ends = {
    x1: from.x,
    y1: from.y,
    x2: to.x - (to.x - from.x) * short,
    y2: to.y - (to.y - from.y) * short,
  };
  if (!kind)
    return svg("line", { ...ends, class: "together", "stroke-width": Math.min(1 + Math.log2(count), 4) });
  return [
    svg("line", { ...ends, class: "relation", "marker-end": "url(#arrow)" }),
    svg("text", { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 + 4, class: "relation-name" }, kind),
  ];
}

function drawnNode({ name, label, mentions, matched, radius, x, y }) {
  const said = `${name} · ${t("{n} memory|{n} memories", { n: mentions })}`;
  return svg(
    "a",
    { href: linkWith({ entity: name }), class: matched ? "entity matched" : "entity", "aria-label": said },
    svg("title", {}, said),
    svg("circle", { cx: x, cy: y, r: radius }),
    svg("text", { x, y: y + radius + 14 }, label),
  );
}

/** Returns the picture, and how many entities it had no room for. */
export function entityPicture({ entities, edges, together }) {
  const { width, height, most } = matchMedia("(max-width: 720px)").matches ? NARROW : WIDE;
  const mostMentions = Math.max(1, ...entities.map((each) => each.mentions));
  const nodes = new Map(entities.slice(0, most).map((each) => [each.name, nodeOf(each, mostMentions)]));
  const links = [...together, ...edges]
    .map((link) => ({ ...link, from: nodes.get(link.src), to: nodes.get(link.dst) }))
    .filter(({ from, to }) => from && to);
  placeNodes([...nodes.values()], links, width, height);
  const arrow = svg(
    "marker",
    { id: "arrow", refX: 5, refY: 3, markerWidth: 6, markerHeight: 6, orient: "auto" },
    svg("path", { d: "M0 0L6 3L0 6z" }),
  );
  const attributes = {
    class: "picture",
    viewBox: `0 0 ${width} ${height}`,
    role: "group",
    "aria-label": t("Entities"),
  };
  return [
    svg("svg", attributes, arrow, links.map(drawnLink), [...nodes.values()].map(drawnNode)),
    entities.length - nodes.size,
  ];
}
