// One memory, in a drawer over any screen: its text, evidence and revisions.

import { h, latestOnly, refill } from "../dom.js";
import { wrote } from "../parts/changed.js";
import { button } from "../parts/controls.js";
import { openModal } from "../parts/dialog.js";
import { difference } from "../parts/differences.js";
import { orFailure } from "../parts/failure.js";
import { icon } from "../parts/icons.js";
import { badge, facts, prose, ref, section } from "../parts/layout.js";
import { labelsOf } from "../parts/memory-row.js";
import { go, linkTo, linkWith, route } from "../route.js";
import { may, onHead } from "../state.js";
import { date, moment, shortId } from "../text/format.js";
import { t } from "../text/translate.js";
import { editMemory } from "./memory-form.js";

const newest = latestOnly();

const restore = (id, version) => async () =>
  wrote(t("Restored"), await onHead("history.rollback", { ref: version, only: [id] }));

function actions({ memory, state, revisions }) {
  if (!may("memories.edit")) return null;
  if (state === "forgotten") {
    const { version } = revisions.find(({ written }) => written.memory).written;
    return h("div.actions", button(t("Restore"), restore(memory.id, version), "primary"));
  }
  const apply = (operation, said) => async () =>
    wrote(said, await onHead(operation, { memory_ids: [memory.id] }));
  return h(
    "div.actions",
    button(t("Edit"), () => editMemory(memory)),
    memory.pinned
      ? button(t("Unpin"), apply("memories.unpin", t("Unpinned")))
      : button(t("Pin"), apply("memories.pin", t("Pinned"))),
    button(t("Forget"), apply("memories.forget", t("Forgotten")), "danger"),
  );
}

const links = (values, link, label) =>
  values.length > 0 &&
  h(
    "span.links",
    values.map((each) => h("a", { href: link(each) }, label(each))),
  );

function details({ memory, use, entities }) {
  const memories = (ids) => links(ids, (id) => linkWith({ memory: id }), shortId);
  const rows = [
    [t("Created"), moment(memory.created_at)],
    [t("Expires"), memory.expires_at && moment(memory.expires_at)],
    [t("Importance"), String(memory.importance)],
    [
      t("Recalled"),
      use.recalls
        ? [t("{n} time|{n} times", { n: use.recalls }), " · ", date(use.last_recalled)]
        : t("Never"),
    ],
    [t("Entities"), links(entities, (entity) => linkTo("entities", { entity }), String)],
    [t("Source"), memory.source],
    [t("Speaker"), memory.speaker],
    [t("Agent"), memory.agent],
    [t("Scope"), memory.scope === "session" && t("Only its own session")],
    [t("Derived from"), memories(memory.derived_from)],
    [t("Parent"), memories(memory.parent ? [memory.parent] : [])],
    [t("External id"), memory.external_id],
    [t("Id"), h("code", memory.id)],
    ...Object.entries(memory.meta).map(([name, value]) => [
      name,
      typeof value === "string" ? value : JSON.stringify(value),
    ]),
  ];
  return h(
    "dl",
    rows.filter(([, value]) => value).map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

const turn = ({ session, number, role, speaker, time, text, erased }) =>
  h(
    "blockquote",
    facts(h("b", speaker ?? role), ref(`${shortId(session)}#${number}`), moment(time)),
    erased ? h("p.quiet", t("This turn was erased.")) : prose(text),
  );

const link = ({ id, text, created_at: time, current }) =>
  h(
    "li",
    h("a.prose", { href: linkWith({ memory: id }), dir: "auto" }, text),
    facts(current ? badge(t("Current"), "good") : badge(t("Outdated")), date(time)),
  );

function revision({ written, difference: changed }, isRestorable) {
  const { version, id, author, via, time, memory } = written;
  return h(
    "li",
    h(
      "header",
      facts(h("a", { href: linkTo("versions", { version: id }) }, ref(version)), author, via, moment(time)),
      isRestorable &&
        memory &&
        may("history.rollback") &&
        button(t("Restore"), restore(memory.id, version), "small"),
    ),
    changed && difference(changed),
  );
}

function content(story) {
  const { memory, state, evidence, chain, revisions } = story;
  if (!memory) return h("p.quiet", t("This memory was purged."));
  const notice = { outdated: badge(t("Outdated"), "warning"), forgotten: badge(t("Forgotten"), "bad") }[
    state
  ];
  return [
    h("div.statement", prose(memory.text), facts(notice, labelsOf(memory))),
    actions(story),
    details(story),
    section(
      t("Evidence"),
      evidence.length ? evidence.map(turn) : h("p.quiet", t("It cites no turn that this store holds.")),
    ),
    chain.length > 1 && section(t("What replaced what"), h("ul.stack", chain.map(link))),
    section(
      t("Revisions"),
      h(
        "ol.stack.revisions",
        revisions.map((each, n) => revision(each, n > 0)),
      ),
    ),
  ];
}

function openDrawer() {
  const opener = document.activeElement.dataset.key;
  const close = h("button.plain", { "aria-label": t("Close"), onclick: () => drawer.close() }, icon("close"));
  const drawer = h(
    "dialog.drawer",
    { "aria-label": t("Memory") },
    h("header", h("h2", t("Memory")), close),
    h("article", { tabindex: -1 }),
  );
  drawer.addEventListener("mousedown", (event) => event.target === drawer && drawer.close());
  drawer.addEventListener("close", () => {
    // The row that opened it may have been drawn anew since.
    if (opener)
      document.querySelector(`main [data-key="${CSS.escape(opener)}"]`)?.focus({ preventScroll: true });
    if (route().params.memory) go(linkWith({ memory: null }));
  });
  openModal(drawer);
  return drawer;
}

/** Without an id, the drawer closes. */
export function showMemory(id) {
  const load = () => id && orFailure(async () => content(await onHead("browse.story", { memory_id: id })));
  return newest(load, (nodes) => {
    const drawer = document.querySelector(".drawer[open]");
    if (nodes) refill((drawer ?? openDrawer()).querySelector("article"), nodes);
    else drawer?.close();
  });
}
