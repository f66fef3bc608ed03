// A head's memories, newest first; or, while something is typed, those that answer it.

import { fill, h, latestOnly } from "../dom.js";
import { button, option, searchBox, select } from "../parts/controls.js";
import { orFailure } from "../parts/failure.js";
import { empty, heading, section } from "../parts/layout.js";
import { memoryRow } from "../parts/memory-row.js";
import { toast } from "../parts/toast.js";
import { go, linkTo, linkWith } from "../route.js";
import { may, onHead, state } from "../state.js";
import { day, shortId } from "../text/format.js";
import { t } from "../text/translate.js";

const AT_A_TIME = 50;
// These are kept out of the address, so that the browser's history holds no query.
let query = "";
let depth = { address: null, limit: AT_A_TIME };

const whereOf = ({ kind, tag, session, show }) => ({
  kind,
  session,
  tags: tag ? [tag] : [],
  outdated: show === "outdated",
});

function nothingListed({ kind, tag, session, show }) {
  if (kind || tag || session || show)
    return empty("search", t("No memory fits these filters"), t("Clear one to see more."));
  return empty("timeline", t("No memories yet"), t("Add one here, upload a file, or run `memctl remember`."));
}

async function listing(params, redraw) {
  const given = { where: whereOf(params), limit: depth.limit, forgotten: params.show === "forgotten" };
  const { memories, total } = await onHead("browse.timeline", given);
  if (!total) return nothingListed(params);
  const more = async () => {
    const shown = memories.length;
    depth.limit += AT_A_TIME;
    (await redraw()).querySelectorAll("a.prose")[shown]?.focus({ preventScroll: true });
  };
  return [
    h("p.count", { role: "status" }, t("{n} memory|{n} memories", { n: total })),
    [...Map.groupBy(memories, (each) => day(each.created_at))].map(([title, ofDay]) =>
      section(
        title,
        h(
          "ul.card.rows",
          ofDay.map((each) => memoryRow(each, { underItsDay: true, filter: linkWith })),
        ),
      ),
    ),
    total > memories.length && button(t("Show more"), more, "more"),
  ];
}

async function hits(params) {
  const found = await onHead("browse.search", { query, where: whereOf(params) });
  const notes = [
    params.session && t("Searched as this session would: its own memories and the global ones."),
    params.show === "forgotten" && t("Forgotten memories are not searched."),
  ].filter(Boolean);
  if (!found.length) return empty("search", t("Nothing found"), [t("Try other words."), ...notes].join(" "));
  return [
    h(
      "p.count",
      { role: "status" },
      [t("{n} result|{n} results", { n: found.length }), ...notes].join(" · "),
    ),
    h(
      "ol.card.rows.hits",
      found.map((hit) => memoryRow(hit, { filter: linkWith })),
    ),
  ];
}

/** The choices arrive after the memories, so that they hold nothing up. */
function filters(params) {
  const chooser = (name, label, options) => {
    const element = select(name, options, params[name], (value) => go(linkWith({ [name]: value })));
    element.ariaLabel = label;
    element.classList.toggle("active", Boolean(params[name]));
    return element;
  };
  const labelled = (name, label, all) =>
    chooser(name, label, [["", all], ...(params[name] ? [[params[name], params[name]]] : [])]);
  const kind = labelled("kind", t("Kind"), t("All kinds")),
    tag = labelled("tag", t("Tag"), t("All tags"));
  const session = labelled("session", t("Session"), t("All sessions"));
  const show = chooser("show", t("Show"), [
    ["", t("Current")],
    ["outdated", t("With outdated")],
    ["forgotten", t("Forgotten")],
  ]);
  const offer = (element, pairs) => {
    const { value } = element,
      choices = new Map([...[...element.options].map((each) => [each.value, each.text]), ...pairs]);
    fill(
      element,
      [...choices].map((pair) => option(pair, value)),
    );
  };
  orFailure(async () => {
    const { kinds, tags, sessions } = await onHead("browse.labels");
    offer(
      kind,
      kinds.map((each) => [each, each]),
    );
    offer(
      tag,
      tags.map((each) => [each, each]),
    );
    offer(
      session,
      Object.entries(sessions).map(([id, title]) => [id, title ?? shortId(id)]),
    );
  }).then((failed) => failed && toast(failed));
  const isFiltered = params.kind || params.tag || params.session || params.show;
  return h(
    "div.filters",
    kind,
    tag,
    session,
    show,
    isFiltered && h("a", { href: linkTo("timeline") }, t("Clear")),
  );
}

/** One search runs at a time. What is typed meanwhile is searched next, so there is no delay to wait out. */
function asTyped(redraw) {
  let running = false;
  return async (event) => {
    if (event.isComposing) return;
    query = event.target.value;
    if (running) return;
    running = true;
    for (let searched = null; searched !== query; await redraw()) searched = query;
    running = false;
  };
}

function moveWithArrows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...event.currentTarget.querySelectorAll("input[type=search], a.prose")];
  if (!step || event.isComposing || !stops.includes(event.target)) return;
  event.preventDefault();
  stops[stops.indexOf(event.target) + step]?.focus();
}

export async function timeline(params) {
  const address = JSON.stringify(params),
    results = h("div.results"),
    newest = latestOnly();
  if (address !== depth.address) depth = { address, limit: AT_A_TIME };
  async function redraw() {
    const searched = query;
    await newest(
      () => orFailure(() => (searched.trim() ? hits(params) : listing(params, redraw))),
      (nodes) => {
        fill(results, nodes).dataset.query = searched;
      },
    );
    return results;
  }
  await redraw();
  const typed = asTyped(redraw),
    add = async () => (await import("./memory-form.js")).newMemory();
  return h(
    "div",
    { onkeydown: moveWithArrows },
    heading(
      t("Timeline"),
      t("What {head} remembers.", { head: state.head }),
      may("memories.remember") && button(t("New memory"), add, "primary"),
    ),
    searchBox(t("Search memories"), { value: query, oninput: typed, oncompositionend: typed }),
    filters(params),
    results,
  );
}
