// Short messages at the foot of the page.

import { h } from "../dom.js";
import { t } from "../text/translate.js";
import { icon } from "./icons.js";

const SHOWN_MS = 10_000;
const MOST = 3;
const region = h("div.toasts", { role: "status" });

/** An open dialog makes all outside it inert, so the messages move into the topmost. */
export function raiseToasts() {
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(region);
}

export function toast(message, action) {
  const close = h("button.plain", { "aria-label": t("Close"), onclick: () => shown.remove() }, icon("close"));
  const shown = h("div.toast", h("div", message), action, close);
  const expire = () =>
    shown.matches(":hover, :focus-within") ? setTimeout(expire, SHOWN_MS) : shown.remove();
  raiseToasts();
  [...region.children].find((each) => each.textContent === shown.textContent)?.remove();
  region.append(shown);
  if (region.children.length > MOST) region.firstChild.remove();
  setTimeout(expire, SHOWN_MS);
  return shown;
}
