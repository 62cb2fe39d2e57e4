// The table, drawn in layers. A unit keeps its element from beat to beat, so that it glides when it moves.

class TableView {
  constructor(size, seat) {
    const [width, depth] = size;
    this.lens = {
      size,
      text: Math.max(width / 52, depth / 29, 0.7),
      window: { x: width / 2, y: depth / 2, width: width + 1, height: depth + 1 },
      point: ([x, y]) => (seat === "blue" ? [width - x, y] : [x, depth - y]),
      angle: (degrees) => (seat === "blue" ? 180 - degrees : -degrees),
    };
    const names = ["ground", "sites", "ranges", "trails", "units", "spotlight", "marks", "preview"];
    this.layers = Object.fromEntries(names.map((name) => [name, svg("g", { class: `layer-${name}` })]));
    this.figures = new Map();
    this.wholeTable = this.lens;
    this.camera = svg("g", { class: "camera" }, Object.values(this.layers));
    const clip = svg("clipPath", { id: "on-table" }, svg("rect", { width, height: depth }));
    this.layers.ranges.setAttribute("clip-path", "url(#on-table)");
    fill(this.layers.ground, drawGround(this.lens));
    fill(byId("table"), clip, this.camera).setAttribute("viewBox", `-0.6 -0.6 ${width + 1.2} ${depth + 1.2}`);
  }

  draw(beat) {
    this.lookAt(beat.focus);
    const { board } = beat;
    const { layers, lens } = this;
    fill(layers.sites, board.sites.map((site) => drawSite(site, board, lens)));
    this.board = board;
    byId("card").hidden = true;
    fill(layers.ranges, drawRanges(beat, lens));
    fill(layers.trails, drawTrails(beat, lens), board.sleepers.map((sleeper) => this.drawSleeper(sleeper)), this.drawMelees());
    fill(layers.spotlight, drawSpotlight(beat, lens));
    this.drawUnits(layers.spotlight.querySelectorAll(".bubble, .arrow.panic"));
  }

  /** Close in on some units, or with none show the whole table. Writing keeps nearly the same size on the screen. */
  lookAt(units) {
    const { size, text, point } = this.wholeTable;
    this.lens = this.wholeTable;
    this.camera.style.transform = "none";
    if (!units.length || !byId("close-ups").checked) return;
    const edges = [0, 1].map((axis) => {
      const reach = units.flatMap((unit) => [-1, 1].map((way) => point(unit.at)[axis] + way * (unit.radius + 4.5)));
      return [Math.min(...reach), Math.max(...reach)];
    });
    const zoom = Math.max(1, Math.min(size[1] / 18, ...edges.map(([low, high], axis) => size[axis] / (high - low))));
    const [width, height] = size.map((inches) => inches / zoom);
    const [x, y] = [width, height].map((seen, axis) => Math.max(seen / 2, Math.min(size[axis] - seen / 2, (edges[axis][0] + edges[axis][1]) / 2)));
    this.lens = { ...this.wholeTable, text: text / zoom ** 0.8, window: { x, y, width: width + 1 / zoom, height: height + 1 / zoom } };
    this.camera.style.transform = `translate(${size[0] / 2 - x * zoom}px, ${size[1] / 2 - y * zoom}px) scale(${zoom})`;
  }

  drawUnits(marks) {
    const { board, lens } = this;
    const placeOf = (unit) => !unit.joined && (unit.at ?? unit.last_seen);
    const taken = board.units.filter(placeOf).map((unit) => {
      const [x, y] = lens.point(placeOf(unit));
      return { x, y, width: 2 * unit.radius + 0.4, height: 2 * unit.radius + 0.4 };
    });
    const keepClear = (element, [left, top]) => {
      const { x, y, width, height } = element.getBBox();
      taken.push({ x: left + x + width / 2, y: top + y + height / 2, width, height });
    };
    for (const mark of marks) keepClear(mark, [0, 0]);
    board.sites.forEach((site, n) => keepClear(this.layers.sites.children[n].querySelector(".site-name"), lens.point(site.at)));
    for (const unit of board.units) {
      const figure = this.figureOf(unit.name);
      figure.setAttribute("class", ["unit", unit.side, ...unit.conditions.map((held) => `is-${held}`), placeOf(unit) ? "" : "absent"].join(" "));
      if (!placeOf(unit)) continue;
      const centre = lens.point(placeOf(unit));
      const companions = companionsOf(board, unit);
      const models = unit.at ? drawFigure(unit, companions) : svg("circle", { class: "footprint", r: unit.radius });
      figure.style.transform = `translate(${centre[0]}px, ${centre[1]}px)`;
      fill(
        figure,
        svg("g", { class: "body", transform: `rotate(${lens.angle(unit.facing ?? 0)})` }, models),
        drawLabel(labelOf(unit, companions, board), centre, unit.radius, taken, lens),
      );
      if (!figure.isConnected) this.layers.units.append(figure);
    }
  }

  figureOf(name) {
    if (!this.figures.has(name)) {
      const pointermove = ({ clientX, clientY }) => {
        const unit = unitOn(this.board, name);
        const card = fill(byId("card"), [unit, ...companionsOf(this.board, unit)].map(describeUnit));
        if (byId("popup").hidden) placeBeside(card, clientX, clientY);
      };
      this.figures.set(name, svg("g", { "data-name": name, pointermove, pointerleave: () => (byId("card").hidden = true) }));
    }
    return this.figures.get(name);
  }

  drawMelees() {
    const reds = this.board.units.filter((unit) => unit.side === "red" && unit.at && !unit.joined);
    const pairs = reds.flatMap((unit) => (unit.fighting ?? []).map((name) => [unit, unitOn(this.board, name)]));
    return pairs.filter(([unit, foe]) => foe?.at && foe.fighting?.includes(unit.name)).map(([unit, foe]) => {
      const [x, y] = this.lens.point(stepToward(unit.at, foe.at, unit.radius));
      const spikes = Array.from({ length: 16 }, (_, n) => [Math.cos, Math.sin].map((f) => f((n * Math.PI) / 8) * (n % 2 ? 0.7 : 1.5)));
      return svg("polygon", { class: "clash", points: spikes.join(" "), transform: `translate(${x} ${y})` });
    });
  }

  drawSleeper(sleeper) {
    const [cx, cy] = this.lens.point(sleeper.at);
    const words = svg("text", { class: "label", x: cx, y: cy - 0.6, "font-size": 0.6 * this.lens.text }, "asleep");
    return svg("g", { class: unitOn(this.board, sleeper.unit)?.side }, svg("circle", { class: "model", cx, cy, r: 0.38 }), words);
  }
}
