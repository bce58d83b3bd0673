import { svg } from "./dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const PATHS = {
  activity: `${circle(10, 10, 7)}M10 6v4l2.5 2`,
  rename: "M3 6h14v8H3zM7 3.5v13M5.5 3.5h3M5.5 16.5h3",
  browse: "M5 3h10v14H5zM8 7h4M8 10h4M8 13h2",
  review: "M3 11l2-7h10l2 7v5H3zM3 11h4l1 2h4l1-2h4",
  graph: `${circle(5, 6, 2)}${circle(15, 5, 2)}${circle(11, 15, 2)}M7 5.8l6-.6M6.2 7.7l3.7 5.6M14.3 6.9l-2.6 6.2`,
  try: "M3 4h14v12H3zM6 8l2.5 2L6 12M10.5 12.5H14",
  import: "M10 3v9M6.5 8.5L10 12l3.5-3.5M4 13v4h12v-4",
  health: "M2 10h4l2-6 4 12 2-6h4",
  search: `${circle(9, 9, 5.5)}M13 13l4 4`,
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  fit: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  pin: "M7 3h6M8 3v5l-3 4h10l-3-4V3M10 12v5",
  edit: "M3.5 16.5l1-4L13.5 3.5l3 3-9 9zM11.5 5.5l3 3",
  archive: "M3 4h14v4H3zM4.5 8v8h11V8M8.5 11h3",
  trash: "M3.5 5.5h13M8 5.5V3h4v2.5M5 5.5l1 11.5h8l1-11.5",
  restore: "M4 4v4h4M4.3 8a6 6 0 1 1-.1 3.5",
  share: "M10 12V3M6.5 6.5L10 3l3.5 3.5M4 11v6h12v-6",
  copy: "M7 7h10v10H7zM13 7V3H3v10h4",
  back: "M12 4l-6 6 6 6",
  check: "M4 10.5l4 4 8-9",
  close: "M5 5l10 10M15 5L5 15",
  warning: "M10 3l8 14H2zM10 8.5v3.5M10 14.5v.01",
  lock: "M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3",
};

/** With no `label` it is only decoration. */
export function icon(name, label) {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return svg("svg", { class: "icon", viewBox: "0 0 20 20", ...meaning }, svg("path", { d: PATHS[name] }));
}
