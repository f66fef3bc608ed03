// One memory in a list, with its score and reasons if it is a hit.

import { h } from "../dom.js";
import { linkTo, linkWith } from "../route.js";
import { clock, date, shortId } from "../text/format.js";
import { t } from "../text/translate.js";
import { facts } from "./layout.js";

const SHOWN_CHARACTERS = 600;

const signals = () => ({
  keywords: t("keywords"),
  meaning: t("meaning"),
  speaker: t("speaker"),
  date: t("date"),
  words: t("similar words"),
  "similar words": t("similar words"),
  context: t("nearby turns"),
  "nearby turns": t("nearby turns"),
  occasion: t("same occasion"),
  "same occasion": t("same occasion"),
  importance: t("importance"),
  recency: t("recency"),
  use: t("use"),
  feedback: t("feedback"),
  graph: t("graph"),
  linked: t("linked"),
  newer: t("newer"),
  form: t("form"),
  query: t("query"),
});

function why({ why: reasons, explain }) {
  const names = signals(),
    named = (signal) => names[signal] ?? signal;
  const largest = Math.max(...Object.values(explain).map(({ share }) => Math.abs(share)));
  const bars = Object.entries(explain).map(([signal, { share }]) => [
    h("span", named(signal)),
    h(
      "span",
      h(share < 0 ? "span.bar.against" : "span.bar", {
        style: { width: `${Math.abs(share / largest) * 100}%` },
      }),
    ),
    h("span.number", `${share < 0 ? "−" : "+"}${Math.round(Math.abs(share) * 100)}%`),
  ]);
  const said = t("Why: {reasons}", { reasons: reasons.map(named).join(" · ") });
  return h("details.why", h("summary", said), h("div.shares", bars));
}

const score = (value) =>
  h(
    "div.score",
    { title: t("Score") },
    value.toFixed(2),
    h("span.track", h("span.bar", { style: { width: `${value * 100}%` } })),
  );

/** `filter` makes the link that shows the memories with this kind, tag or session. */
export function labelsOf(memory, filter = (params) => linkTo("timeline", params)) {
  const chip = (look, params, label) => h(look, { href: filter(params), tabindex: -1, dir: "auto" }, label);
  return [
    chip("a.kind", { kind: memory.kind.toLowerCase() }, memory.kind),
    ...memory.tags.map((tag) => chip("a.tag", { tag: tag.toLowerCase() }, `#${tag}`)),
    memory.session &&
      chip("a", { session: memory.session }, t("session {id}", { id: shortId(memory.session) })),
    memory.user && h("bdi", `@${memory.user}`),
    memory.pinned && h("span.pinned", t("Pinned")),
  ];
}

export function memoryRow(memory, { underItsDay = false, filter } = {}) {
  const { text, speaker, created_at: time } = memory,
    isHit = "score" in memory;
  const link = { href: linkWith({ memory: memory.id }), dir: "auto", "data-key": memory.id };
  return h(
    "li.memory",
    h(
      "div",
      h(
        "a.prose",
        link,
        speaker && memory.captured && h("b", speaker, ": "),
        text.slice(0, SHOWN_CHARACTERS),
        text.length > SHOWN_CHARACTERS && "…",
      ),
      facts(labelsOf(memory, filter), !underItsDay && date(time)),
      isHit && why(memory),
    ),
    isHit ? score(memory.score) : underItsDay && clock(time),
  );
}
