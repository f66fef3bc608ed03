// Uploading a file of memories, and downloading a head.

import { Refusal, call } from "../api.js";
import { h } from "../dom.js";
import { done } from "../parts/changed.js";
import { button, checkbox, field, select, whileBusy } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { heading, section } from "../parts/layout.js";
import { toast } from "../parts/toast.js";
import { may, onHead, state } from "../state.js";
import { size } from "../text/format.js";
import { t } from "../text/translate.js";

const ROOM_FOR_THE_REST = 8192;

/** A file travels as base64, four bytes for every three. */
const largestFile = () => (state.caller.limits.body - ROOM_FOR_THE_REST) * 0.75;

function asBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(new Refusal(reader.error));
    reader.readAsDataURL(file);
  });
}

async function offerImport(file) {
  if (file.size > largestFile()) {
    const message = t("{name} is larger than {size}", { name: file.name, size: size(largestFile()) });
    throw new Refusal({ message, hint: t("Use `memctl import`, which takes any size.") });
  }
  const { head } = state,
    given = { content: await asBase64(file), name: file.name };
  const planned = await call("imports.upload", { ...given, write: { dry_run: true } }, head);
  const names = {
    created: t("New memories"),
    updated: t("Updated"),
    unchanged: t("Already there"),
    skipped: t("Skipped"),
    edges: t("Relations"),
    pages: t("Pages"),
    redacted: t("Credentials redacted"),
  };
  ask({
    title: t("Import {name} into {head}?", { name: file.name, head }),
    content: h(
      "dl",
      Object.entries(names).map(
        ([key, name]) =>
          (planned[key] > 0 || key === "created") && [h("dt", name), h("dd", planned[key].toLocaleString())],
      ),
    ),
    action: planned.created + planned.updated + planned.edges + planned.pages > 0 && t("Import"),
    submit: async () => done(`${t("Imported")} · ${(await call("imports.upload", given, head)).version}`),
  });
}

function upload() {
  const picker = h("input", { type: "file", name: "file" });
  const zone = h(
    "label.drop",
    picker,
    h("strong", t("Choose a file, or drop it here")),
    h("span.quiet", t("JSON, JSON Lines, CSV or Markdown, up to {size}", { size: size(largestFile()) })),
  );
  picker.addEventListener("change", async () => {
    const failed = picker.files.length && (await whileBusy(zone, () => offerImport(picker.files[0])));
    if (failed) toast(failed);
    picker.value = "";
  });
  return section(
    t("Upload"),
    h("div.card.padded", zone, h("p.quiet", t("You see what it would change before anything is stored."))),
  );
}

async function save(form) {
  const { format, captured, session_scoped } = Object.fromEntries(new FormData(form));
  const selection = { captured: Boolean(captured), session_scoped: Boolean(session_scoped) };
  const { content, version } = await onHead("exchange.download", { format, selection });
  const binary = atob(content),
    bytes = new Uint8Array(binary.length).map((_, n) => binary.charCodeAt(n));
  const href = URL.createObjectURL(new Blob([bytes]));
  h("a", { href, download: `${version}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function download() {
  const form = h(
    "form.card.padded",
    field(
      t("Format"),
      select("format", [
        ["json", "JSON"],
        ["jsonl", "JSON Lines"],
        ["csv", "CSV"],
      ]),
    ),
    checkbox("captured", t("Include captured chat")),
    checkbox("session_scoped", t("Include memories that only their session sees")),
    h("p.quiet", t("The file is not encrypted.")),
    h(
      "div.actions",
      button(t("Download"), () => save(form), "primary"),
    ),
  );
  return section(t("Download"), form);
}

export const transfer = () => [
  heading(t("Transfer"), t("Bring memories into {head}, or take them out as a file.", { head: state.head })),
  may("imports.upload") && upload(),
  download(),
];
