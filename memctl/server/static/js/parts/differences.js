// Drawing what changed.

import { h } from "../dom.js";
import { t } from "../text/translate.js";
import { prose } from "./layout.js";

const MARKS = { added: "+", changed: "~", removed: "−" };
const RUNS = { added: "ins", removed: "del", same: "span" };

export function difference({ type, change, title, runs, fields = [] }) {
  const said = { added: t("Added"), changed: t("Changed"), removed: t("Removed") }[change];
  const text = prose(runs.map(([kind, words]) => h(change === "changed" ? RUNS[kind] : "span", words)));
  return h(
    `div.difference.${change}`,
    h("span.mark", { role: "img", "aria-label": said, title: said }, MARKS[change]),
    h(
      "div",
      type === "edge" && h("p.what", t("Relation")),
      type === "page" ? h("details", h("summary", t("Page"), " · ", h("bdi", title)), text) : text,
      fields.map(([name, before, after]) =>
        h("p.change", `${name}: `, h("del", before), " → ", h("ins", after)),
      ),
    ),
  );
}

export function differences({ items, total }) {
  if (!total) return h("p.quiet", t("No differences."));
  const rest = total - items.length;
  return h(
    "div.differences",
    items.map(difference),
    rest > 0 && h("p.quiet", t("and {n} more", { n: rest })),
  );
}

/** `+3 ~1 −2`, leaving out what is zero. */
export const tally = (counts) =>
  h(
    "span.tally",
    Object.entries(MARKS).map(
      ([change, mark]) => counts[change] > 0 && h(`span.${change}`, mark, counts[change].toLocaleString()),
    ),
  );
