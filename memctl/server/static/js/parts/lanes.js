// The lines of the version graph, one row at a time.

import { svg } from "../dom.js";

const ROW = 60;
const LANE = 16;
const COLOURS = 5;

/** Each lane waits for a version's id. A row knows the lanes above and below it. */
function rowsOf(entries) {
  const lanes = [];
  const take = (id) => {
    const lane = [id, null].map((each) => lanes.indexOf(each)).find((at) => at >= 0) ?? lanes.length;
    lanes[lane] = id;
    return lane;
  };
  return entries.map(({ id, parents: [first = null, ...merged] }) => {
    const above = [...lanes],
      own = take(id);
    above.forEach((awaited, lane) => awaited === id && (lanes[lane] = null));
    lanes[own] = first;
    return { id, own, above, below: [...(first ? [own] : []), ...merged.map(take)], width: lanes.length };
  });
}

/** One picture for each entry, newest first. Stacked, they join up. */
export function lanePictures(entries) {
  const rows = rowsOf(entries),
    width = Math.max(...rows.map((row) => row.width)) * LANE;
  const x = (lane) => (lane + 0.5) * LANE,
    colour = (lane) => `lane-${lane % COLOURS}`;
  const line = (lane, from, top, to, bottom) => {
    const middle = (top + bottom) / 2;
    const d = `M${x(from)} ${top}C${x(from)} ${middle} ${x(to)} ${middle} ${x(to)} ${bottom}`;
    return svg("path", { d, class: colour(lane) });
  };
  return rows.map(({ id, own, above, below }) =>
    svg(
      "svg",
      { class: "lanes", width, height: ROW, "aria-hidden": "true" },
      above.map(
        (awaited, lane) =>
          awaited && (awaited === id ? line(lane, lane, 0, own, ROW / 2) : line(lane, lane, 0, lane, ROW)),
      ),
      below.map((lane) => line(lane, own, ROW / 2, lane, ROW)),
      svg("circle", { cx: x(own), cy: ROW / 2, r: 4.5, class: colour(own) }),
    ),
  );
}
