// Line icons, on a grid of 24.

import { svg } from "../dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  timeline: `${ring(12, 12, 9)}M12 7v5l3 2`,
  versions: `${ring(6, 5, 2)}${ring(6, 19, 2)}${ring(18, 8, 2)}M6 7v10M18 10c0 5-12 2-12 7`,
  entities: `${ring(6, 7, 2.5)}${ring(18, 6, 2.5)}${ring(13, 18, 2.5)}M8.5 7l7-1M7.5 9.5l4 6M17 8.5l-3 7`,
  pages: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6",
  review: `${ring(12, 12, 9)}M8 12.5l3 3 5-6.5`,
  checkpoints: "M6 21V4h12l-3 4.5 3 4.5H6",
  transfer: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  settings: `M4 7h9M19 7h1M4 17h1M11 17h9${ring(16, 7, 2.5)}${ring(8, 17, 2.5)}`,
  search: `${ring(11, 11, 6.5)}M16 16l4.5 4.5`,
  close: "M6 6l12 12M18 6L6 18",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
