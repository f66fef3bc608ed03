// The graph of versions, what each changed, and going back to one.

import { call } from "../api.js";
import { h } from "../dom.js";
import { wrote } from "../parts/changed.js";
import { button, tabs } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { differences, tally } from "../parts/differences.js";
import { orFailure } from "../parts/failure.js";
import { lanePictures } from "../parts/lanes.js";
import { badge, empty, facts, heading, ref, showMore, split } from "../parts/layout.js";
import { linkWith } from "../route.js";
import { headNamed, headOf, may, state } from "../state.js";
import { date, moment } from "../text/format.js";
import { t } from "../text/translate.js";

const AT_A_TIME = 50;

const isStart = (entry) => entry.version.endsWith("@v0");

function row(entry, picture, chosen) {
  const link = {
    href: linkWith({ version: entry.id, changes: null }),
    "data-key": entry.id,
    "aria-current": entry === chosen && "true",
  };
  return h(
    "li",
    h(
      "a.version",
      link,
      picture,
      h(
        "div",
        h(
          "p",
          entry.heads.map((name) => badge(name, "good")),
          entry.tags.map((name) => badge(name, "warning")),
          h("bdi", entry.message),
        ),
        facts(ref(entry.version), date(entry.time), entry.via),
      ),
      tally(entry),
    ),
  );
}

/** What is previewed is what happens: it fails if the head has moved in between. */
async function offerRollback(entry, name) {
  const { version: now } = (await call("heads.list")).find((each) => each.name === name) ?? { version: name };
  const preview = await call("browse.changes", { before: now, after: entry.id });
  ask({
    title: t("Roll back {head} to {version}?", { head: name, version: entry.version }),
    content: [
      h("p.quiet", t("This makes a new version with these changes. History is kept.")),
      differences(preview),
    ],
    action: preview.total > 0 && t("Roll back"),
    submit: async () =>
      wrote(
        t("Rolled back"),
        await call("history.rollback", { ref: entry.id, write: { expect: now } }, name),
      ),
  });
}

async function detail(entry, params) {
  const head = headNamed(headOf(entry.version)) ?? headNamed(state.head);
  const sinceThen = params.compare === "now",
    limit = Number(params.changes) || AT_A_TIME;
  const sides = sinceThen
    ? { before: entry.id, after: head.version }
    : { after: entry.id, before: isStart(entry) ? entry.id : null };
  const found = await call("browse.changes", { ...sides, limit });
  const canRollBack = may("history.rollback") && !entry.heads.includes(head.name);
  return h(
    "div.card.padded",
    h(
      "header.heading",
      h(
        "div",
        h("h2", ref(entry.version)),
        facts(entry.author, entry.via, moment(entry.time), h("code", entry.id.slice(0, 8))),
      ),
      canRollBack && button(t("Roll back to here"), () => offerRollback(entry, head.name)),
    ),
    h("p.prose", { dir: "auto" }, entry.message),
    tabs(
      [t("What it changed"), linkWith({ version: entry.id, compare: null }), !sinceThen],
      [t("Since then"), linkWith({ version: entry.id, compare: "now" }), sinceThen],
    ),
    differences(found),
    found.total > limit && showMore(linkWith({ version: entry.id, changes: limit + AT_A_TIME })),
  );
}

/** A link may name a version that lies further back than the list reaches. */
async function entryNamed(id, listed) {
  return listed.find((each) => each.id === id) ?? (await call("history.graph", { ref: id, limit: 1 }))[0];
}

export async function versions(params) {
  const limit = Number(params.limit) || AT_A_TIME,
    ofOneHead = params.only === "head";
  const found = await call("history.graph", { ref: ofOneHead ? state.head : null, limit: limit + 1 });
  const entries = found.slice(0, limit),
    title = [t("Versions"), t("Every change makes one, and any can be returned to.")];
  if (entries.every(isStart)) {
    return [
      heading(...title),
      empty("versions", t("No versions yet"), t("The first memory makes the first version.")),
    ];
  }
  const chosen = params.version ? await entryNamed(params.version, entries) : entries[0],
    pictures = lanePictures(entries);
  const list = [
    h(
      "ol.card.versions",
      entries.map((entry, n) => row(entry, pictures[n], chosen)),
    ),
    found.length > limit && showMore(linkWith({ limit: limit + AT_A_TIME })),
  ];
  return [
    heading(
      ...title,
      tabs(
        [t("All heads"), linkWith({ only: null }), !ofOneHead],
        [state.head, linkWith({ only: "head" }), ofOneHead],
      ),
    ),
    split(list, await orFailure(() => detail(chosen, params)), {
      chosen: params.version,
      back: linkWith({ version: null }),
    }),
  ];
}
