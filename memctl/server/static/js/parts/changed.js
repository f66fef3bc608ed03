// What follows a write: the page is drawn again, and says what was done.

import { call } from "../api.js";
import { refresh } from "../route.js";
import { headOf } from "../state.js";
import { t } from "../text/translate.js";
import { button } from "./controls.js";
import { toast } from "./toast.js";

export function done(message, undo) {
  const shown = toast(
    message,
    undo &&
      button(
        t("Undo"),
        async () => {
          await undo();
          shown.remove();
          done(t("Undone"));
        },
        "small",
      ),
  );
  refresh();
}

/** A write that changed nothing names the version before it, which must not be offered for undoing. */
export function wrote(message, outcome) {
  const counts = (each) => each.added.length + each.removed.length + each.changed.length;
  const changed = outcome.status
    ? outcome.status !== "unchanged"
    : [outcome, outcome.edges, outcome.pages].some(counts);
  if (!changed) return done(t("Nothing changed"));
  const { version } = outcome;
  return done(`${message} · ${version}`, () => call("history.revert", { ref: version }, headOf(version)));
}
