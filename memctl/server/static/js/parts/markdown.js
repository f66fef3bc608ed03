// Drawing the tree that the server makes of a page's Markdown.

import { h } from "../dom.js";
import { linkWith } from "../route.js";
import { shortId } from "../text/format.js";

const TAGS = new Set(
  "p h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong s a br hr table thead tbody tr th td".split(" "),
);

/** Code that is the id of a `cited` memory opens it. */
export function markdown(node, cited) {
  if (typeof node === "string") return node;
  const { tag, children = [], href, start } = node;
  if (tag === "code" && cited.has(children[0])) {
    return h("a.citation", { href: linkWith({ memory: children[0] }) }, shortId(children[0]));
  }
  const attributes = href ? { href, target: "_blank", rel: "noreferrer" } : { start };
  return h(
    TAGS.has(tag) ? tag : tag === "h1" ? "h2" : "span",
    attributes,
    children.map((each) => markdown(each, cited)),
  );
}
