// The pieces that every screen is made of.

import { h } from "../dom.js";
import { withCode } from "../text/format.js";
import { t } from "../text/translate.js";
import { icon } from "./icons.js";

export const heading = (title, about, ...actions) =>
  h("header.heading", h("div", h("h1", title), h("p", about)), h("div.actions", actions));

export const empty = (name, title, advice) =>
  h("div.empty", icon(name), h("h2", title), h("p", withCode(advice)));

export const section = (title, ...content) => h("section", h("h2", title), content);

/** Small facts in a row. */
export const facts = (...parts) =>
  h(
    "div.facts",
    parts
      .flat()
      .filter(Boolean)
      .map((part) => h("span", part)),
  );

/** What somebody wrote, in its own direction and with its line breaks. */
export const prose = (...text) => h("p.prose", { dir: "auto" }, text);

export const badge = (label, tone) => h(tone ? `span.badge.${tone}` : "span.badge", label);

export const ref = (version) => h("bdi.ref", version);

export const showMore = (href) => h("a.button.more", { href, "data-key": "more" }, t("Show more"));

/** A list beside what is chosen in it. A narrow screen shows one of the two. */
export const split = (list, detail, { chosen, back }) =>
  h(
    chosen ? "div.split.chosen" : "div.split",
    h("div.list", list),
    h("div.detail", h("a.back", { href: back }, `← ${t("Back")}`), detail),
  );
