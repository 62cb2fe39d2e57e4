// Which part of the table is in view: all of it, a close-up, or what the reader has zoomed in on.

const MARGIN = 0.6;
const SMALLEST_WRITING = 11.3;
const MOST_ZOOM = 6;

class Camera {
  constructor(size, seat) {
    Object.assign(this, { size, seat, zoom: 1, centre: size.map((inches) => inches / 2) });
  }

  /** A place on the table, as drawn: the reader's own edge is at the bottom. */
  point = ([x, y]) => (this.seat === "blue" ? [this.size[0] - x, y] : [x, this.size[1] - y]);

  /** The pixels to an inch with the whole table in view, and the inches that then fit across and down. */
  measure() {
    const { width, height } = byId("table").getBoundingClientRect();
    const scale = Math.min(width / (this.size[0] + 2 * MARGIN), height / (this.size[1] + 2 * MARGIN)) || 16;
    return { scale, seen: [width / scale, height / scale], pixels: Math.min(width, 1.4 * height) };
  }

  within(centre, zoom) {
    const halves = this.measure().seen.map((inches) => inches / zoom / 2 - MARGIN);
    return this.size.map((whole, axis) => (2 * halves[axis] >= whole ? whole / 2 : clamp(centre[axis], halves[axis], whole - halves[axis])));
  }

  /** `about`, a point of the screen, stays where it is. */
  zoomBy(factor, about) {
    const { left, top, width, height } = byId("table").getBoundingClientRect();
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    const offset = about ? [about[0] - left - width / 2, about[1] - top - height / 2] : [0, 0];
    const shift = (1 / this.zoom - 1 / zoom) / this.measure().scale;
    this.zoom = zoom;
    this.centre = this.within(this.centre.map((inches, axis) => inches + offset[axis] * shift), zoom);
  }

  dragBy(pixels) {
    const scale = this.measure().scale * this.zoom;
    this.centre = this.within(this.centre.map((inches, axis) => inches - pixels[axis] / scale), this.zoom);
  }

  /** Keep the reader's zoom, and pan only if a place is near the edge of the view or beyond it. */
  follow(at) {
    const { seen } = this.measure();
    const point = this.point(at);
    if (point.some((inches, axis) => Math.abs(inches - this.centre[axis]) > (0.4 * seen[axis]) / this.zoom)) this.centre = this.within(point, this.zoom);
  }

  /** All that drawing needs to know. Writing has the same size on the screen at any zoom. */
  lens(closeUpOn) {
    const { size, point, seat } = this;
    const { scale, seen, pixels } = this.measure();
    let { zoom, centre } = this;
    if (zoom === 1 && closeUpOn.length) {
      const edges = [0, 1].map((axis) => {
        const reach = closeUpOn.flatMap((unit) => [-1, 1].map((way) => point(unit.at)[axis] + way * (unit.radius + 4.5)));
        return [Math.min(...reach), Math.max(...reach)];
      });
      zoom = Math.max(1, Math.min(size[1] / 18, ...edges.map(([low, high], axis) => size[axis] / (high - low))));
      centre = edges.map(([low, high]) => (low + high) / 2);
    }
    const [x, y] = this.within(centre, zoom);
    const pixel = 1 / (scale * zoom);
    const font = clamp(pixels / 58, SMALLEST_WRITING, 15) * pixel;
    return {
      size,
      point,
      pixel,
      font,
      smallFont: Math.max(SMALLEST_WRITING * pixel, 0.85 * font),
      text: font / 0.72,
      angle: (degrees) => (seat === "blue" ? 180 - degrees : -degrees),
      window: { x, y, width: Math.min(seen[0] / zoom, size[0] + 0.4), height: Math.min(seen[1] / zoom, size[1] + 0.4) },
      transform: `translate(${size[0] / 2 - x * zoom}px, ${size[1] / 2 - y * zoom}px) scale(${zoom})`,
    };
  }
}

/** The wheel, a pinch, a drag, the buttons and the keys. `steer` is handed what to do to the camera. */
function listenForZoom(steer) {
  const table = byId("table");
  const fingers = new Map();
  let travelled = 0;
  const placeOf = (event) => [event.clientX, event.clientY];
  table.addEventListener("pointerdown", (down) => {
    if (down.isPrimary) fingers.clear();
    travelled = down.isPrimary ? 0 : Infinity;
    fingers.set(down.pointerId, placeOf(down));
  });
  addEventListener("pointermove", (move) => {
    const [from, to] = [fingers.get(move.pointerId), placeOf(move)];
    if (!from || (travelled += distance(from, to)) < 10) return;
    const other = [...fingers].find(([id]) => id !== move.pointerId)?.[1];
    fingers.set(move.pointerId, to);
    if (other) steer((camera) => camera.zoomBy(distance(to, other) / (distance(from, other) || 1), other));
    else steer((camera) => camera.dragBy([to[0] - from[0], to[1] - from[1]]));
  });
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, (up) => fingers.delete(up.pointerId));
  table.addEventListener("click", (click) => click.detail && travelled >= 10 && click.stopPropagation(), { capture: true });
  const turnWheel = (wheel) => {
    wheel.preventDefault();
    steer((camera) => camera.zoomBy(1.002 ** -clamp(wheel.deltaY * (wheel.deltaMode ? 30 : 1), -200, 200), placeOf(wheel)));
  };
  table.addEventListener("wheel", turnWheel, { passive: false });
  const factors = new Map([["+", 1.5], ["=", 1.5], ["-", 1 / 1.5], ["0", 0]]);
  const press = (key) => factors.has(key) && (steer((camera, subject) => (camera.zoomBy(factors.get(key)), subject && camera.follow(subject))), true);
  for (const [id, key] of [["zoom-in", "+"], ["zoom-out", "-"]]) byId(id).addEventListener("click", () => press(key));
  onKey(press);
}
