// Calling the server's operations.

import { t } from "./text/translate.js";

const TOKEN = "memctl.token";

export class Refusal extends Error {
  constructor({ message, hint }, status) {
    super(message);
    Object.assign(this, { hint, status });
  }
}

/** Tells of `notice` and `signed-out`. */
export const server = new EventTarget();

export const token = () => sessionStorage.getItem(TOKEN) ?? localStorage.getItem(TOKEN);

/** A link's token dies with the server, so all tabs may share it. A typed one ends with its tab. */
export function keepToken(secret, { fromLink }) {
  dropToken();
  (fromLink ? localStorage : sessionStorage).setItem(TOKEN, secret);
}

export function dropToken() {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(TOKEN);
}

/** Without a `head`, an operation is about the server's current head or about all of them. */
export async function call(operation, given = {}, head = null) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token()}` };
  if (head) headers["Memctl-Head"] = encodeURIComponent(head);
  const reply = await fetch(`api/v1/${operation}`, {
    method: "POST",
    headers,
    body: JSON.stringify(given),
  }).catch(() => {
    throw new Refusal({
      message: t("The server did not answer"),
      hint: t("Check that `memctl serve` is still running."),
    });
  });
  if (!reply.headers.get("Content-Type")?.startsWith("application/json")) {
    const message = t("The server answered with status {status}", { status: reply.status });
    throw new Refusal({ message, hint: t("See its output for the cause.") }, reply.status);
  }
  const result = await reply.json();
  for (const detail of JSON.parse(reply.headers.get("Memctl-Notices") ?? "[]")) {
    server.dispatchEvent(new CustomEvent("notice", { detail }));
  }
  if (reply.ok) return result;
  const refusal = new Refusal(result.error, reply.status);
  if (reply.status === 401 && operation !== "sign-in") {
    server.dispatchEvent(new CustomEvent("signed-out", { detail: refusal }));
  }
  throw refusal;
}
