// The legal orders, as buttons in the panel and as marks on the table.

const COMPASS = ["ahead-left", "ahead", "ahead-right", "left", "right", "back-left", "back", "back-right"];
const COMPASS_SIGNS = "↖↑↗←→↙↓↘";
const isCompass = (order) => ["move", "run"].includes(order.verb);
const isApproach = (order) => /^(move|run)-/.test(order.verb);

class Orders {
  /** `give` is called with the order chosen. */
  constructor(table, orders, give) {
    Object.assign(this, { table, orders, give, asked: unitOn(table.board, orders[0].unit) });
    const main = orders.filter((order) => !isCompass(order) && !isApproach(order));
    // Holding stays first, so that its key never changes; then the attacks.
    const rank = (order) => (order.verb === "hold" ? 0 : /^(charge|shoot|fire|aim)/.test(order.verb) ? 1 : 2);
    this.numbered = main.sort((a, b) => rank(a) - rank(b));
  }

  goesSomewhere(order) {
    return order.to && distance(order.to, this.asked.at) > 0.3;
  }

  button(order, ...content) {
    const [enter, leave] = [() => this.preview(order), () => this.preview(null)];
    const handlers = { click: () => this.give(order), pointerenter: enter, focus: enter, pointerleave: leave, blur: leave };
    const futile = order.to && !this.goesSomewhere(order);
    const words = { "aria-label": content.length > 0 && order.label, title: futile && "It would get nowhere" };
    return html("button", { class: futile ? "order futile" : "order", "data-index": `${order.index}`, ...words, ...handlers }, content);
  }

  fullButton(order, key) {
    return fill(
      this.button(order),
      key && html("kbd", {}, key),
      order.label,
      order.odds.map((odds) => html("small", { class: "odds" }, odds.text)),
      order.note && html("small", {}, order.note),
    );
  }

  panel() {
    const pads = ["move", "run"].map((verb) => this.orders.filter((order) => order.verb === verb)).filter((pad) => pad.length);
    const goals = [...Map.groupBy(this.orders.filter(isApproach), (order) => order.target)];
    const sign = (order) => COMPASS_SIGNS[COMPASS.indexOf(order.target)];
    const drawPad = (pad) => {
      const buttons = pad.toSorted((a, b) => COMPASS.indexOf(a.target) - COMPASS.indexOf(b.target)).map((order) => this.button(order, sign(order)));
      return html("div", { class: "pad" }, html("span", {}, pad[0].label.split(" ")[0]), buttons);
    };
    const drawGoal = ([name, orders]) =>
      html("div", { class: "goal" }, html("span", {}, name), orders.map((order) => this.button(order, order.label.split(" ")[0])));
    return [
      html("div", { class: "orders" }, this.numbered.map((order, n) => this.fullButton(order, n < 9 && `${n + 1}`))),
      pads.length > 0 && html("div", { class: "pads" }, pads.map(drawPad)),
      goals.length > 0 && html("details", { open: pads.length === 0 && "" }, html("summary", {}, "Toward a unit or a place (or click it on the table)"), goals.map(drawGoal)),
    ];
  }

  /** A ring on the unit asked, a dot where each compass move ends, and a crosshair on each enemy that can be attacked. */
  mark() {
    const { lens, layers, board } = this.table;
    const ring = (unit, name) => {
      const [cx, cy] = unit?.at ? lens.point(unit.at) : [];
      return unit?.at && svg("circle", { class: name, cx, cy, r: unit.radius + 0.45 });
    };
    const spot = (order) => {
      const [cx, cy] = lens.point(order.to);
      const handlers = { click: () => this.give(order), pointerenter: () => this.preview(order), pointerleave: () => this.preview(null) };
      return svg("circle", { class: `spot ${order.verb}`, cx, cy, r: 0.36 * lens.text, ...handlers }, svg("title", {}, order.label));
    };
    const attacks = this.numbered.filter((order) => ["charge", "shoot", "pick-enemy"].includes(order.verb));
    fill(
      layers.marks,
      ring(unitOn(board, this.asked?.joined) ?? this.asked, "asked"),
      attacks.map((order) => ring(unitOn(board, order.target), "crosshair")),
      this.orders.filter((order) => isCompass(order) && this.goesSomewhere(order)).reverse().map(spot),
    );
    for (const thing of byId("table").querySelectorAll("[data-name]")) thing.classList.toggle("choosable", this.aimedAt(thing).length > 0);
  }

  aimedAt(thing) {
    const { name } = thing.dataset;
    const isUnit = thing.classList.contains("unit");
    const concerns = (order) => order.target === name || (isUnit && unitOn(this.table.board, order.target)?.joined === name);
    const own = isUnit && [this.asked?.name, this.asked?.joined].includes(name);
    return [...this.numbered, ...this.orders.filter(isApproach)].filter((order) => concerns(order) || (own && !order.target));
  }

  /** A click on a unit or a place lists the orders that concern it, so that their odds are seen first. */
  offerAt(click) {
    const thing = click.target.closest("[data-name]");
    const popup = fill(byId("popup"), (thing ? this.aimedAt(thing) : []).map((order) => this.fullButton(order)));
    popup.hidden = byId("card").hidden = true;
    if (popup.children.length) placeBeside(popup, click.clientX, click.clientY);
  }

  preview(order) {
    const { lens, layers, board } = this.table;
    if (!order?.to) return fill(layers.preview, order && arrowBetween(this.asked, unitOn(board, order.target), "planned", lens));
    const [cx, cy] = lens.point(order.to);
    const ghost = svg("circle", { class: "ghost", cx, cy, r: this.asked.radius });
    return fill(layers.preview, ghost, drawArrow(lens.point(this.asked.at), [cx, cy], "planned", lens));
  }

  static clear(table) {
    fill(table.layers.marks);
    fill(table.layers.preview);
    byId("popup").hidden = true;
    for (const thing of byId("table").querySelectorAll(".choosable")) thing.classList.remove("choosable");
  }
}
