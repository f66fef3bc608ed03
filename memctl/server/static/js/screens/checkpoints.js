// Checkpoints, and rewinding memory to one. Files are rewound from the command line only.

import { call } from "../api.js";
import { h } from "../dom.js";
import { done } from "../parts/changed.js";
import { button, tabs } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { difference } from "../parts/differences.js";
import { badge, empty, facts, heading, prose, ref, section, showMore } from "../parts/layout.js";
import { linkWith } from "../route.js";
import { headOf, may } from "../state.js";
import { moment, shortId, size, withCode } from "../text/format.js";
import { t } from "../text/translate.js";

const AT_A_TIME = 50;

const titleOf = ({ name, prompt, cause }) =>
  name ??
  prompt ??
  { manual: t("Taken by hand"), rewind: t("Before a rewind") }[cause] ??
  t("Before a prompt");

function changesIn({ version, added, changed, removed, edges, pages }) {
  const lines = [
    ...added.map(({ text }) => ({ change: "added", runs: [["added", text]] })),
    ...changed.map(({ before, after }) => ({
      change: "changed",
      runs: [
        ["removed", before.text],
        ["same", "\n"],
        ["added", after.text],
      ],
    })),
    ...removed.map(({ text }) => ({ change: "removed", runs: [["removed", text]] })),
  ];
  const others = [edges, pages].flatMap(Object.values).flat().length + lines.slice(AT_A_TIME).length;
  return section(
    ref(headOf(version)),
    h(
      "div.differences",
      lines.slice(0, AT_A_TIME).map(difference),
      others > 0 && h("p.quiet", t("and {n} more", { n: others })),
    ),
  );
}

async function offerRewind(checkpoint) {
  const given = { checkpoint: checkpoint.id };
  const { plan, memory, conversation, others, conflicts } = await call("checkpoints.rewind_memory", {
    ...given,
    write: { dry_run: true },
  });
  const hasWork = memory.length > 0 || conversation !== null,
    kept = others.length + conflicts.length;
  ask({
    title: t("Rewind to “{name}”?", { name: titleOf(checkpoint) }),
    action: hasWork && t("Rewind"),
    content: [
      hasWork
        ? memory.map(changesIn)
        : h("p", t("There is nothing to rewind in memory or the conversation.")),
      conversation &&
        h("p", t("The conversation goes back to turn {turn}.", { turn: conversation.turn ?? 0 })),
      kept > 0 && h("p", t("{n} change by others stays.|{n} changes by others stay.", { n: kept })),
      h(
        "p.quiet",
        withCode(t("Files stay as they are. To rewind them too, run `memctl rewind {id}`.", checkpoint)),
      ),
    ],
    submit: async () => {
      await call("checkpoints.rewind_memory", { ...given, approve: plan });
      done(t("Rewound. A checkpoint holds how things were just before."));
    },
  });
}

function actions(checkpoint) {
  const apply =
    (operation, said, given = { checkpoint: checkpoint.id }) =>
    async () => {
      await call(operation, given);
      done(said);
    };
  if (checkpoint.trashed_at) return button(t("Restore"), apply("checkpoints.pin", t("Restored")), "small");
  return [
    button(t("Rewind…"), () => offerRewind(checkpoint), "small"),
    checkpoint.pinned
      ? button(t("Unpin"), apply("checkpoints.unpin", t("Unpinned")), "small")
      : button(t("Pin"), apply("checkpoints.pin", t("Pinned")), "small"),
    button(
      t("Delete"),
      apply("checkpoints.drop", t("Moved to the trash for a day"), { given: [checkpoint.id] }),
      "small.danger",
    ),
  ];
}

function row(checkpoint) {
  const { id, time, versions, session, files, pinned } = checkpoint;
  return h(
    "li.checkpoint",
    h(
      "div",
      prose(titleOf(checkpoint), " ", pinned && badge(t("Pinned"), "warning")),
      facts(
        moment(time),
        versions.map(ref),
        session && t("session {id}", { id: shortId(session) }),
        `${t("{n} file|{n} files", { n: files })}, ${size(checkpoint.size)}`,
        h("code", id),
      ),
    ),
    may("checkpoints.pin") && h("div.actions", actions(checkpoint)),
  );
}

export async function checkpoints(params) {
  const trash = params.show === "trash",
    limit = Number(params.limit) || AT_A_TIME;
  const found = await call("checkpoints.list", { everywhere: true, trash, limit: limit + 1 });
  const nothing = trash
    ? empty("checkpoints", t("The trash is empty"), t("A deleted checkpoint stays here for a day."))
    : empty("checkpoints", t("No checkpoints yet"), t("Run `memctl checkpoint` in a project to take one."));
  return [
    heading(
      t("Checkpoints"),
      t("Points in a session that you can go back to."),
      tabs([t("Kept"), linkWith({ show: null }), !trash], [t("Trash"), linkWith({ show: "trash" }), trash]),
    ),
    !found.length && nothing,
    [...Map.groupBy(found.slice(0, limit), (each) => each.workspace)].map(([workspace, ofIt]) =>
      section(ref(workspace), h("ul.card.rows", ofIt.map(row))),
    ),
    found.length > limit && showMore(linkWith({ limit: limit + AT_A_TIME })),
  ];
}
