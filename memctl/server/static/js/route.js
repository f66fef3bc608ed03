// The address: `#/timeline?head=main&tag=ops`.

/** Tells of `stale`, when the store has changed under what is drawn. */
export const view = new EventTarget();

export const refresh = () => view.dispatchEvent(new Event("stale"));

export function route() {
  const [, screen, query] = location.hash.match(/^#\/(\w*)\??(.*)/) ?? [];
  return { screen: screen || "timeline", params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Another screen, on the same head. */
export function linkTo(screen, params = {}) {
  const given = Object.entries({ head: route().params.head, ...params }).filter(([, value]) => value);
  return `#/${screen}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/** This screen, with some of its parameters changed. */
export function linkWith(params) {
  return linkTo(route().screen, { ...route().params, ...params });
}

export function go(link) {
  location.hash = link;
}
