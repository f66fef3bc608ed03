// What waits for a person, in every head: contradictions, intake's candidates and sleep's findings.

import { call } from "../api.js";
import { h } from "../dom.js";
import { done } from "../parts/changed.js";
import { button } from "../parts/controls.js";
import { badge, empty, facts, heading, prose, ref, section, showMore } from "../parts/layout.js";
import { linkWith } from "../route.js";
import { may } from "../state.js";
import { moment, sentence } from "../text/format.js";
import { t } from "../text/translate.js";

const AT_A_TIME = 20;
const RECENT = 5;

const kindOf = ({ kind }) =>
  ({
    expired: t("Expired"),
    stale: t("Stale"),
    low_value: t("Low value"),
    merge: t("Repeats"),
    contradict: t("Contradiction"),
  })[kind];

function decide(label, operation, given, said, look = "small") {
  return (
    may(operation) &&
    button(
      label,
      async () => {
        await call(operation, given);
        done(said);
      },
      look,
    )
  );
}

const quoted = (head, id, text) =>
  h("a.prose", { href: linkWith({ head, memory: id }), dir: "auto" }, text ?? t("This memory was purged."));

const line = (label, tone, text, action) => h("div.line", badge(label, tone), text, action);

const card = (about, lines, ...actions) =>
  h("li.decision", lines, h("footer", about, h("div.actions", actions)));

/** The memory that stays comes first in a merge and in a settled contradiction. */
function fates({ kind, head, ids, texts }) {
  const stays = (n) => n === 0 && ["merge", "contradict"].includes(kind);
  return ids.map((id, n) =>
    line(stays(n) ? t("Keep") : t("Drop"), stays(n) ? "good" : "bad", quoted(head, id, texts[n])),
  );
}

function contradiction({ n, head, ids, texts, reason }) {
  const sides = ids.map((keep, side) =>
    line(
      side ? t("Older") : t("Newer"),
      null,
      quoted(head, keep, texts[side]),
      decide(t("Keep this one"), "sleep.settle", { n, keep }, t("Settled")),
    ),
  );
  return card(
    facts(ref(head), sentence(reason)),
    sides,
    decide(t("Both are true"), "sleep.revert", { n }, t("Settled")),
  );
}

function candidate({ id, head, text, kind, reason, replaces }) {
  const given = { review_ids: [id] };
  return card(
    facts(ref(head), kind, sentence(reason)),
    [
      line(t("Add"), "good", prose(text)),
      replaces && line(t("Replaces"), "bad", quoted(head, replaces.id, replaces.text)),
    ],
    decide(t("Reject"), "intake.reject", given, t("Rejected")),
    decide(t("Accept"), "intake.accept", given, t("Accepted"), "small.primary"),
  );
}

const suggestion = (finding) =>
  card(
    facts(ref(finding.head), h("b", kindOf(finding)), sentence(finding.reason)),
    fates(finding),
    decide(t("Reject"), "sleep.revert", { n: finding.n }, t("Rejected")),
    decide(t("Accept"), "sleep.accept", { numbers: [finding.n] }, t("Accepted"), "small.primary"),
  );

const applied = (finding) =>
  card(
    facts(ref(finding.version ?? finding.head), h("b", kindOf(finding)), moment(finding.time)),
    fates(finding),
    decide(t("Revert"), "sleep.revert", { n: finding.n }, t("Undone")),
  );

async function look() {
  const { findings } = await call("sleep.run");
  const budget = findings.find(({ kind }) => kind === "budget");
  done(budget ? sentence(budget.reason) : t("{n} finding|{n} findings", { n: findings.length }));
}

export async function review(params) {
  const limit = Number(params.limit) || AT_A_TIME;
  const [contradictions, candidates, suggestions, recent] = await Promise.all([
    call("sleep.contradictions"),
    call("intake.reviews"),
    call("sleep.suggestions"),
    call("sleep.audit", { action: "applied", limit: RECENT }),
  ]);
  const group = (title, all, draw, count = badge(all.length.toLocaleString())) =>
    all.length > 0 &&
    section(
      [title, " ", count],
      h("ul.card.rows", all.slice(0, limit).map(draw)),
      all.length > limit && showMore(linkWith({ limit: limit + AT_A_TIME })),
    );
  const waiting = [
    group(t("Contradictions"), contradictions, contradiction),
    group(t("From conversations"), candidates, candidate),
    group(t("Sleep findings"), suggestions, suggestion),
  ];
  return [
    heading(
      t("Review"),
      t("What waits for your decision, in every head."),
      may("sleep.run") && button(t("Check now"), look, "primary"),
    ),
    waiting.some(Boolean)
      ? waiting
      : empty(
          "review",
          t("Nothing to review"),
          t("A check looks for repeats, stale memories and contradictions. It changes no memory."),
        ),
    group(t("Recently applied"), recent, applied, null),
  ];
}
