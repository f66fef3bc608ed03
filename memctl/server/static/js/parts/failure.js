// Showing why something did not work. A failure never looks like an empty result.

import { Refusal } from "../api.js";
import { h } from "../dom.js";
import { sentence, withCode } from "../text/format.js";

export const failure = ({ message, hint }) =>
  h(
    "div.failure",
    { role: "alert" },
    h("strong", withCode(sentence(message))),
    hint && h("p", withCode(hint)),
  );

/** What `work` returns, or else the failure to show in its place. */
export async function orFailure(work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Refusal)) reportError(error);
    return failure(error);
  }
}
