// The frame around the screens: the head, the navigation, and which screen is drawn.

import { call } from "./api.js";
import { fill, h, latestOnly, refill } from "./dom.js";
import { select } from "./parts/controls.js";
import { orFailure } from "./parts/failure.js";
import { icon } from "./parts/icons.js";
import { go, linkTo, route } from "./route.js";
import { timeline } from "./screens/timeline.js";
import { may, state } from "./state.js";
import { t } from "./text/translate.js";

const lazily = (name) => async (params) => (await import(`./screens/${name}.js`))[name](params);

/** A screen is offered to a caller who may call the operation that it `needs`. */
const screens = () => ({
  timeline: { title: t("Timeline"), needs: "browse.timeline", content: timeline },
  versions: { title: t("Versions"), needs: "history.graph", content: lazily("versions") },
  entities: { title: t("Entities"), needs: "graph.overview", content: lazily("entities") },
  pages: { title: t("Pages"), needs: "pages.list", content: lazily("pages") },
  review: { title: t("Review"), needs: "intake.reviews", content: lazily("review") },
  checkpoints: { title: t("Checkpoints"), needs: "checkpoints.list", content: lazily("checkpoints") },
  transfer: { title: t("Transfer"), needs: "exchange.download", content: lazily("transfer") },
  settings: { title: t("Settings"), needs: "capabilities", content: lazily("settings") },
});

const side = h("header.side");
const main = h("main", { tabindex: -1 });
const newestScreen = latestOnly();
let drawn = {};

function sideBar(current) {
  const links = Object.entries(screens())
    .filter(([, { needs }]) => may(needs))
    .map(([name, { title }]) =>
      h("a", { href: linkTo(name), "aria-current": name === current && "page" }, icon(name), title),
    );
  const names = new Set([...state.heads.map(({ name }) => name), state.head].filter(Boolean));
  const heads = select(
    "head",
    [...names].map((name) => [name, name]),
    state.head,
    (head) => go(linkTo(current, { head })),
  );
  return [
    h("button.skip", { onclick: () => main.focus() }, t("Skip to content")),
    h("a.brand", { href: linkTo("timeline") }, h("img", { src: "static/icon.svg", alt: "" }), "memctl"),
    h("label.head", h("span", t("Head")), heads),
    h("nav", { "aria-label": t("Screens") }, links),
    !state.caller.write && h("p.badge", t("Read only")),
  ];
}

async function content(screen, params) {
  state.heads = await call("heads.list");
  // From the address as it is now: this may be the late answer for a screen that has been left.
  state.head = route().params.head ?? (state.heads.find((head) => head.current) ?? state.heads[0])?.name;
  return screens()[screen].content(params);
}

function place(screen, address, nodes) {
  if (!state.caller) return;
  if (!main.isConnected) fill(document.body, side, main);
  document.title = `${screens()[screen].title} · memctl`;
  main.dataset.screen = screen;
  main.removeAttribute("aria-busy");
  refill(side, sideBar(screen));
  refill(main, nodes);
  if (drawn.screen !== screen) {
    scrollTo(0, 0);
    side.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  }
  drawn = { screen, address };
}

/** Opening or closing a memory leaves the screen under it as it is. */
export async function draw({ stale }) {
  const {
    screen: asked,
    params: { memory, ...params },
  } = route();
  const screen = Object.hasOwn(screens(), asked) ? asked : "timeline";
  const address = JSON.stringify([screen, params]);
  if (stale || address !== drawn.address || !main.isConnected) {
    drawn.address = null;
    main.setAttribute("aria-busy", "true");
    await newestScreen(
      () => orFailure(() => content(screen, params)),
      (nodes) => place(screen, address, nodes),
    );
  }
  if (state.caller && (memory || document.querySelector(".drawer"))) {
    await (await import("./screens/memory.js")).showMemory(route().params.memory);
  }
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select") || document.querySelector("dialog[open]");
  const search = main.querySelector("input[type=search]");
  if (event.key === "/" && search && !isTyping && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});
