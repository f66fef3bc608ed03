// A question or a form in front of the page.

import { fill, h } from "../dom.js";
import { t } from "../text/translate.js";
import { whileBusy } from "./controls.js";
import { raiseToasts } from "./toast.js";

export function openModal(dialog) {
  dialog.addEventListener("close", () => {
    dialog.remove();
    raiseToasts();
  });
  document.body.append(dialog);
  dialog.showModal();
  raiseToasts();
}

/** `submit` gets the form's values. If it fails, the dialog stays, with all that was typed. */
export function ask({ title, content, action, look = "primary", submit }) {
  const problem = h("div");
  const confirm = action && h(`button.${look}`, action);
  const cancel = h(
    "button",
    { type: "button", onclick: () => dialog.close() },
    action ? t("Cancel") : t("Close"),
  );
  async function onsubmit(event) {
    event.preventDefault();
    fill(
      problem,
      await whileBusy(confirm, async () => {
        await submit(Object.fromEntries(new FormData(event.target)));
        dialog.close();
      }),
    );
  }
  const form = h(
    "form",
    { onsubmit },
    h("h2", title),
    h("div.content", content),
    problem,
    h("footer", cancel, confirm),
  );
  const dialog = h("dialog.ask", { "aria-label": title }, form);
  openModal(dialog);
  (form.querySelector("input, textarea") ?? cancel).focus();
}
