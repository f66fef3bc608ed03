// Reading and writing pages.

import { h } from "../dom.js";
import { wrote } from "../parts/changed.js";
import { button, field } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { orFailure } from "../parts/failure.js";
import { empty, facts, heading, split } from "../parts/layout.js";
import { markdown } from "../parts/markdown.js";
import { go, linkWith } from "../route.js";
import { may, onHead } from "../state.js";
import { t } from "../text/translate.js";

/** Without a page it adds one. Under a title that is taken, the text goes below what is there. */
function edit(page) {
  ask({
    title: page ? t("Edit page") : t("New page"),
    action: t("Save"),
    content: [
      field(t("Title"), h("input", { name: "title", value: page?.title, required: true })),
      field(
        t("Text, in Markdown"),
        h("textarea.source", { name: "text", rows: 14, required: true }, page?.text),
      ),
    ],
    submit: async ({ title, text }) => {
      const outcome = await onHead("pages.edit", { slug: page?.slug ?? title, title, text, append: !page });
      const {
          added: [added],
          changed: [changed],
        } = outcome.pages,
        saved = added ?? changed?.after;
      if (saved) go(linkWith({ page: saved.slug }));
      wrote(t("Saved"), outcome);
    },
  });
}

async function remove({ slug }) {
  const outcome = await onHead("pages.delete", { slug });
  go(linkWith({ page: null }));
  wrote(t("Deleted"), outcome);
}

async function reading(slug) {
  const { page, tree } = await onHead("browse.page", { slug }),
    cited = new Set(page.derived_from);
  return h(
    "article.card.padded",
    h(
      "header.heading",
      h(
        "div",
        h("h2", h("bdi", page.title)),
        facts(
          page.tags.map((tag) => `#${tag}`),
          cited.size > 0 && t("From {n} memory|From {n} memories", { n: cited.size }),
        ),
      ),
      may("pages.edit") &&
        h(
          "div.actions",
          button(t("Edit"), () => edit(page)),
          button(t("Delete"), () => remove(page), "danger"),
        ),
    ),
    h(
      "div.markdown",
      { dir: "auto" },
      tree.map((node) => markdown(node, cited)),
    ),
  );
}

export async function pages(params) {
  const all = await onHead("pages.list"),
    slug = params.page ?? all[0]?.slug;
  const build = async () => wrote(t("Pages compiled"), await onHead("pages.build"));
  const top = heading(
    t("Pages"),
    t("Compiled from memories, or written by you."),
    may("pages.edit") && [button(t("New page"), () => edit()), button(t("Compile"), build, "primary")],
  );
  if (!all.length)
    return [top, empty("pages", t("No pages yet"), t("Compile makes one for each tag and main entity."))];
  const list = h(
    "ul.card.names",
    all.map((page) =>
      h(
        "li",
        h(
          "a",
          { href: linkWith({ page: page.slug }), "aria-current": page.slug === slug && "true" },
          h("bdi", page.title, typeof page.meta.user === "string" && ` @${page.meta.user}`),
          h("span.number", page.derived_from.length || null),
        ),
      ),
    ),
  );
  return [
    top,
    split(list, await orFailure(() => reading(slug)), {
      chosen: params.page,
      back: linkWith({ page: null }),
    }),
  ];
}
