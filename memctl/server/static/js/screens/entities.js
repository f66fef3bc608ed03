// The entities that memories name, and the memories about one of them.

import { h } from "../dom.js";
import { searchBox } from "../parts/controls.js";
import { entityPicture } from "../parts/entity-picture.js";
import { empty, facts, heading, section } from "../parts/layout.js";
import { memoryRow } from "../parts/memory-row.js";
import { go, linkWith } from "../route.js";
import { onHead } from "../state.js";
import { t } from "../text/translate.js";

const MATCHES = 12;

function figure(graph) {
  const [picture, hidden] = entityPicture(graph),
    more = hidden + graph.left_out;
  return h(
    "figure.card",
    picture,
    h(
      "figcaption",
      facts(
        h("span", h("span.key.relation"), t("Stated relation")),
        h("span", h("span.key.together"), t("Mentioned together")),
        more > 0 && t("and {n} more", { n: more }),
      ),
    ),
  );
}

function mostMentioned(matched) {
  const ranked = matched.toSorted((a, b) => b.mentions - a.mentions);
  return section(
    t("Most mentioned"),
    h(
      "ul.card.names",
      ranked.map(({ name, mentions }) =>
        h(
          "li",
          h(
            "a",
            { href: linkWith({ entity: name }) },
            h("bdi", name),
            h("span.number", mentions.toLocaleString()),
          ),
        ),
      ),
    ),
  );
}

function memoriesAbout(matched, memories) {
  const ids = new Set(matched.flatMap((entity) => entity.memories)),
    about = memories.filter(({ id }) => ids.has(id));
  return section(
    t("Newest memories"),
    about.length
      ? h(
          "ul.card.rows",
          about.map((each) => memoryRow(each)),
        )
      : h("p.quiet", t("No memory mentions it.")),
  );
}

function found(graph, entity) {
  const matched = graph.entities.filter((each) => each.matched);
  if (matched.length) {
    return h(
      "div.beside",
      figure(graph),
      entity ? memoriesAbout(matched, graph.memories) : mostMentioned(matched),
    );
  }
  return entity
    ? empty("search", t("Nothing found"), t("Try other words."))
    : empty("entities", t("No entities yet"), t("Names, identifiers and paths in memories appear here."));
}

export async function entities({ entity }) {
  const graph = await (entity
    ? onHead("graph.show", { query: entity, limit: MATCHES })
    : onHead("graph.overview", { limit: MATCHES }));
  function onsubmit(event) {
    event.preventDefault();
    go(linkWith({ entity: event.target.elements.query.value.trim() }));
  }
  return [
    heading(
      t("Entities"),
      t("The people, systems and places that memories name."),
      entity && h("a.button", { href: linkWith({ entity: null }) }, t("Overview")),
    ),
    h("form", { onsubmit }, searchBox(t("Find an entity"), { value: entity })),
    found(graph, entity),
  ];
}
