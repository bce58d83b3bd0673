// Pan and zoom, by mouse, touch and keys.

const NEAREST = 4;
const FARTHEST = 0.02;
const DRAG = 5; // pixels; a shorter move is a click

/** A point of the picture is drawn at `view.x + view.scale * x`. `draw(view)` runs once a frame at most. */
export function camera(element, points, draw) {
  const view = { x: 0, y: 0, scale: 1 };
  const pointers = new Map();
  let [frame, travelled] = [0, 0];

  function pan(dx, dy) {
    view.x += dx;
    view.y += dy;
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      draw(view);
    });
  }

  function zoom(factor, around) {
    const box = element.getBoundingClientRect();
    const [x, y] = around
      ? [around.clientX - box.left, around.clientY - box.top]
      : [box.width / 2, box.height / 2];
    const change = Math.min(NEAREST, Math.max(FARTHEST, view.scale * factor)) / view.scale;
    view.scale *= change;
    pan((view.x - x) * (change - 1), (view.y - y) * (change - 1));
  }

  function fit(among = points) {
    const range = (axis) =>
      among.reduce(
        ([low, high], p) => [Math.min(low, p[axis]), Math.max(high, p[axis])],
        [Infinity, -Infinity],
      );
    const [[left, right], [top, bottom]] = [range("x"), range("y")];
    const { width, height } = element.getBoundingClientRect();
    view.scale = Math.max(
      FARTHEST,
      Math.min(1.5, (width * 0.75) / (right - left || 1), (height * 0.74) / (bottom - top || 1)),
    );
    centre({ x: (left + right) / 2, y: (top + bottom) / 2 });
  }

  function centre(point) {
    const { width, height } = element.getBoundingClientRect();
    pan(width / 2 - view.scale * point.x - view.x, height / 2 - view.scale * point.y - view.y);
  }

  function onKey(event) {
    const moves = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[
      event.key
    ];
    const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key];
    if (moves) pan(...moves);
    else if (factor) zoom(factor);
    else if (event.key === "0") fit();
    else return;
    event.preventDefault();
  }

  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  element.addEventListener("pointerdown", (event) => {
    if (event.button === 0) pointers.set(event.pointerId, event);
    travelled = 0;
  });
  element.addEventListener("pointermove", (event) => {
    const last = event.buttons && pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    travelled += apart(event, last);
    if (travelled > DRAG) element.setPointerCapture(event.pointerId); // which also keeps it from being a click
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) zoom(apart(event, other) / (apart(last, other) || 1), other);
    else pan(event.clientX - last.clientX, event.clientY - last.clientY);
  });
  for (const name of ["pointerup", "pointercancel"])
    element.addEventListener(name, (event) => pointers.delete(event.pointerId));
  element.addEventListener("dragstart", (event) => event.preventDefault());
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event);
  });
  new ResizeObserver(() => element.isConnected && fit()).observe(element);
  return { zoom, fit, centre, onKey, redraw: () => pan(0, 0) };
}
