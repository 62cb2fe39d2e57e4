// The table, drawn in layers. A unit keeps its element from beat to beat, so that it glides when it moves.

class TableView {
  /** The one on the page. */
  static shown = null;

  constructor(size, seat) {
    const [width, depth] = size;
    const names = ["ground", "sites", "ranges", "arcs", "trails", "names", "units", "spotlight", "marks", "preview"];
    this.layers = Object.fromEntries(names.map((name) => [name, svg("g", { class: `layer-${name}` })]));
    Object.assign(this, { camera: new Camera(size, seat), card: new Card(this), figures: new Map(), orders: null });
    this.view = svg("g", { class: "camera" }, Object.values(this.layers));
    const clip = svg("clipPath", { id: "on-table" }, svg("rect", { width, height: depth }));
    for (const name of ["ranges", "arcs"]) this.layers[name].setAttribute("clip-path", "url(#on-table)");
    fill(byId("table"), clip, this.view).setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width + 2 * MARGIN} ${depth + 2 * MARGIN}`);
    byId("stage").style.setProperty("--depth", (depth + 2 * MARGIN) / (width + 2 * MARGIN));
    fill(this.layers.ground, drawGround(this.camera.lens([])));
    TableView.shown = this;
  }

  draw(beat) {
    Object.assign(this, { beat, board: beat.board });
    this.view.classList.remove("steered");
    if (this.subject) this.camera.follow(this.subject);
    this.paint();
    this.card.refresh();
  }

  /** The place that matters just now. */
  get subject() {
    return (this.orders?.asked ?? unitOn(this.board, this.beat.event?.unit))?.at;
  }

  /** Show the orders on offer, or with null take them away. */
  offer(orders) {
    if (orders === this.orders) return;
    this.orders = orders;
    if (orders?.asked?.at) this.camera.follow(orders.asked.at);
    for (const name of ["marks", "arcs", "preview"]) fill(this.layers[name]);
    this.paint();
    this.card.close();
  }

  steer(move) {
    move(this.camera, this.subject);
    this.view.classList.add("steered");
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.paint();
    });
  }

  paint() {
    const { beat, board, layers } = this;
    const lens = (this.lens = this.camera.lens(byId("close-ups").checked ? beat.focus : []));
    this.view.style.transform = lens.transform;
    byId("zoom-out").disabled = this.camera.zoom === 1;
    fill(layers.sites, board.sites.map((site) => drawSite(site, board, lens)));
    fill(layers.ranges, drawRanges(beat, lens));
    fill(layers.trails, drawTrails(beat, lens), board.sleepers.map((sleeper) => this.drawSleeper(sleeper)), this.drawMelees());
    fill(layers.spotlight, drawSpotlight(beat, lens));
    const taken = [...layers.spotlight.querySelectorAll(".bubble, .arrow.panic")].map((mark) => {
      const { x, y, width, height } = mark.getBBox();
      return { x: x + width / 2, y: y + height / 2, width, height, legible: mark.matches(".bubble") };
    });
    taken.push(...(this.orders?.draw() ?? []));
    this.drawUnits(taken);
    fill(layers.names, board.sites.toReversed().map((site) => drawSiteName(site, board, taken, lens)));
    for (const thing of this.view.querySelectorAll("[data-name]")) thing.classList.toggle("choosable", this.orders?.aimedAt(thing.dataset.name).length > 0);
  }

  drawUnits(taken) {
    const { board, lens } = this;
    const placeOf = (unit) => !unit.joined && (unit.at ?? unit.last_seen);
    const boxOf = (at, across) => ({ x: lens.point(at)[0], y: lens.point(at)[1], width: across, height: across });
    taken.push(...board.units.filter(placeOf).map((unit) => boxOf(placeOf(unit), 2 * unit.radius + 0.4)));
    taken.push(...board.sites.filter(({ kind }) => kind === "objective" || kind === "crate").map((site) => boxOf(site.at, 1.5 * lens.font)));
    const labels = labelsOf(board.units.filter((unit) => placeOf(unit) && overlapOf(boxOf(placeOf(unit), unit.radius), lens.window) > 0), board, lens);
    for (const unit of board.units) {
      const figure = this.figureOf(unit.name);
      figure.setAttribute("class", ["unit", unit.side, ...unit.conditions.map((held) => `is-${held}`), placeOf(unit) ? "" : "absent"].join(" "));
      figure.setAttribute("tabindex", placeOf(unit) ? 0 : -1);
      if (!placeOf(unit)) continue;
      const centre = lens.point(placeOf(unit));
      const companions = companionsOf(board, unit);
      const models = unit.at ? drawFigure(unit, companions) : svg("circle", { class: "footprint", r: unit.radius });
      figure.style.transform = `translate(${centre[0]}px, ${centre[1]}px)`;
      fill(
        figure,
        svg("circle", { class: "handle", r: 12 * lens.pixel }),
        svg("g", { class: "body", transform: `rotate(${lens.angle(unit.facing ?? 0)})` }, models),
        labels.has(unit.name) && drawLabel(labels.get(unit.name), centre, unit.radius, taken, lens),
      );
      if (!figure.isConnected) this.layers.units.append(figure);
    }
  }

  figureOf(name) {
    if (!this.figures.has(name)) {
      const handlers = {
        pointerenter: (move) => move.pointerType === "mouse" && !move.buttons && this.card.glance(name),
        pointerleave: () => this.card.glance(null),
        keydown: (press) => ["Enter", " "].includes(press.key) && (press.preventDefault(), this.card.open(name)),
      };
      this.figures.set(name, svg("g", { "data-name": name, role: "button", "aria-label": name, ...handlers }));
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
    const words = drawWords("label", "asleep", [cx, cy - 0.4 - 0.6 * this.lens.smallFont], this.lens.smallFont, this.lens);
    return svg("g", { class: unitOn(this.board, sleeper.unit)?.side }, svg("circle", { class: "model", cx, cy, r: 0.38 }), words);
  }

  /** A dot is an order. Anything else with a name opens its card, with the orders that concern it. */
  tapped(click) {
    if (this.orders?.tapped(click)) return;
    const thing = click.target.closest("[data-name]");
    if (thing) this.card.open(thing.dataset.name, click.clientX, click.clientY, thing.matches(".site"));
    else this.card.close();
  }
}

listenForZoom((move) => TableView.shown?.beat && TableView.shown.steer(move));
new ResizeObserver(() => TableView.shown?.beat && TableView.shown.paint()).observe(byId("stage"));
byId("table").addEventListener("click", (click) => TableView.shown?.tapped(click));
onKey((key) => {
  if (key === "c") TableView.shown?.card.openNext();
  else if (key === "?") byId("help").click();
  else return key === "Escape" && TableView.shown?.card.close();
  return true;
});
