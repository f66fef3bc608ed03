// What someone sees who has no token yet.

import { keepToken } from "../api.js";
import { h } from "../dom.js";
import { field } from "../parts/controls.js";
import { failure } from "../parts/failure.js";
import { withCode } from "../text/format.js";
import { t } from "../text/translate.js";

export function signIn(refusal, proceed) {
  const secret = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    autocomplete: "off",
  });
  function onsubmit(event) {
    event.preventDefault();
    keepToken(secret.value.trim(), { fromLink: false });
    proceed();
  }
  return h(
    "main.sign-in",
    h(
      "form.card",
      { onsubmit },
      h("h1.brand", h("img", { src: "static/icon.svg", alt: "" }), "memctl"),
      h("p", withCode(t("Run `memctl serve --open` for a link that signs you in, or paste a token."))),
      refusal && failure(refusal),
      field(t("Token"), secret),
      h("button.primary", t("Sign in")),
    ),
  );
}
