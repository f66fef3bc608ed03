// Signing in, and starting the page.

import { Refusal, call, dropToken, keepToken, server, token } from "./api.js";
import { fill } from "./dom.js";
import { toast } from "./parts/toast.js";
import { applyPreferences } from "./preferences.js";
import { view } from "./route.js";
import { signIn } from "./screens/sign-in.js";
import { draw } from "./shell.js";
import { state } from "./state.js";

function askForToken(refusal) {
  state.caller = null;
  fill(document.body, signIn(refusal, show)).querySelector("input").focus();
}

/** The code leaves the address and the tab's history before it is sent. */
async function redeemLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  history.replaceState(null, "", "#/timeline");
  try {
    keepToken((await call("sign-in", { code })).token, { fromLink: true });
    state.caller = null;
  } catch (error) {
    if (!token()) throw error;
  }
}

async function show({ stale = false } = {}) {
  try {
    await redeemLink();
    if (!token()) return askForToken();
    state.caller ??= await call("capabilities");
    await draw({ stale });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    askForToken(error);
  }
}

server.addEventListener("notice", ({ detail }) => toast(detail));
server.addEventListener("signed-out", ({ detail }) => {
  dropToken();
  askForToken(detail);
});
view.addEventListener("stale", () => show({ stale: true }));
// Agents go on writing while the tab is hidden.
document.addEventListener("visibilitychange", () => {
  const isInUse = document.querySelector(".ask, input:focus");
  if (!document.hidden && state.caller && !isInUse) show({ stale: true });
});
addEventListener("hashchange", () => show());
applyPreferences();
show();
