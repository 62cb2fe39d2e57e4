// The legal orders, as buttons in the panel and as marks on the table.

const COMPASS = ["ahead-left", "ahead", "ahead-right", "left", "right", "back-left", "back", "back-right"];
const COMPASS_SIGNS = "↖↑↗←→↙↓↘";
const ARROWS = new Map([["ArrowLeft", [-1, 0]], ["ArrowRight", [1, 0]], ["ArrowUp", [0, -1]], ["ArrowDown", [0, 1]]]);
const isCompass = (order) => ["move", "run"].includes(order.verb);
const isApproach = (order) => /^(move|run)-/.test(order.verb);
const isRisky = (order) => order.consequences.some(({ warning }) => warning);

class Orders {
  /** `give` is called with the order chosen. `crewman` is the member of a vehicle's crew who is asked. */
  constructor(table, orders, give, crewman) {
    Object.assign(this, { table, orders, give, crewman, asked: unitOn(table.board, orders[0].unit), picked: null });
    const main = orders.filter((order) => !isCompass(order) && !isApproach(order));
    // Holding stays first, so that its key never changes; then the attacks.
    const rank = (order) => (order.verb === "hold" ? 0 : /^(charge|shoot|fire)/.test(order.verb) ? 1 : /^aim/.test(order.verb) ? 2 : 3);
    this.numbered = main.sort((a, b) => rank(a) - rank(b));
    this.dotted = orders.filter((order) => isCompass(order) && this.goesSomewhere(order));
  }

  goesSomewhere(order) {
    return order.to && distance(order.to, this.asked.at) > 0.3;
  }

  /** For a dot or a small button, which has no room for words: a finger's first tap shows them, and its second gives the order. */
  choose(order, click) {
    if (!pointer.isFinger || !click.detail || order === this.picked) return this.give(order);
    this.picked = order;
    return this.preview(order, true);
  }

  hovering(order, explained) {
    const [enter, leave] = [() => this.preview(order, explained), () => this.preview(this.picked, true)];
    const ofMouse = (handle) => (event) => event.pointerType === "mouse" && handle();
    return { pointerenter: ofMouse(enter), pointerleave: ofMouse(leave), focus: enter, blur: leave };
  }

  smallButton(order, words) {
    const name = `order${order.to && !this.goesSomewhere(order) ? " futile" : ""}${isRisky(order) ? " risky" : ""}`;
    const label = [order.label, ...order.consequences.map(({ text }) => text)].join(". ");
    return html("button", { class: name, "data-index": `${order.index}`, "aria-label": label, click: (click) => this.choose(order, click), ...this.hovering(order, true) }, words);
  }

  fullButton(order, key) {
    const attributes = { class: "order", "data-index": `${order.index}`, click: () => this.give(order), ...this.hovering(order, false) };
    return html("button", attributes, key && html("kbd", {}, key), Orders.words(order));
  }

  static words(order) {
    const told = (warning) => order.consequences.filter((each) => each.warning === warning).map(({ text }) => text);
    const line = (name, texts) => texts.length > 0 && html("small", { class: name }, texts.map((text) => text.replace(/\.?$/, ".")).join(" "));
    return [
      html("span", { class: "label" }, order.label),
      order.odds.map((odds) => html("small", { class: "odds" }, odds.text)),
      line("plain", [order.note, ...told(false)].filter(Boolean)),
      line("warning", told(true)),
    ];
  }

  panel(missing) {
    const pads = ["move", "run"].map((verb) => this.orders.filter((order) => order.verb === verb)).filter((pad) => pad.length);
    const goals = [...Map.groupBy(this.orders.filter(isApproach), (order) => order.target)];
    const sign = (order) => COMPASS_SIGNS[COMPASS.indexOf(order.target)];
    const drawPad = (pad) => {
      const buttons = pad.toSorted((a, b) => COMPASS.indexOf(a.target) - COMPASS.indexOf(b.target)).map((order) => this.smallButton(order, sign(order)));
      return html("div", { class: "pad" }, html("span", {}, pad[0].label.split(" ")[0]), buttons);
    };
    const drawGoal = ([name, orders]) =>
      html("div", { class: "goal" }, html("span", {}, name), orders.map((order) => this.smallButton(order, order.label.split(" ")[0])));
    const drawExcuse = ([why, each]) => html("li", {}, html("b", {}, each.map(({ label }) => label).join(", ")), ` ${why}.`);
    const cannotFire = missing.find(({ label }) => label.startsWith("Fire"));
    return [
      this.crewman && drawCrew(this.asked.vehicle, this.crewman),
      cannotFire && html("p", { class: "note" }, `He cannot fire. ${cannotFire.why}.`),
      html("div", { class: "orders" }, this.numbered.map((order, n) => this.fullButton(order, n < 9 && `${n + 1}`))),
      pads.length > 0 && html("div", { class: "pads" }, pads.map(drawPad)),
      goals.length > 0 && html("details", { open: pads.length === 0 && "" }, html("summary", {}, "Toward a unit or a place (or pick it on the table)"), goals.map(drawGoal)),
      missing.length > 0 && html("details", { id: "missing" }, html("summary", {}, "Why not another order?"), html("ul", {}, [...Map.groupBy(missing, ({ why }) => why)].map(drawExcuse))),
    ];
  }

  /** A ring on the unit asked, a dot where each compass move ends, and a crosshair on each enemy that can be attacked. Returns the dots' boxes. */
  draw() {
    const { lens, layers, board } = this.table;
    const ring = (unit, name) => {
      const [cx, cy] = unit?.at ? lens.point(unit.at) : [];
      return unit?.at && svg("circle", { class: name, cx, cy, r: unit.radius + 0.45 });
    };
    const r = 0.42 * lens.font;
    const spot = (order) => {
      const [cx, cy] = lens.point(order.to);
      const { pointerenter, pointerleave } = this.hovering(order, true);
      return svg("circle", { class: `spot ${order.verb}${isRisky(order) ? " risky" : ""}`, cx, cy, r, "data-index": order.index, pointerenter, pointerleave }, svg("title", {}, order.label));
    };
    const attacks = this.numbered.filter((order) => ["charge", "shoot", "pick-enemy"].includes(order.verb) && !order.to);
    fill(layers.arcs, this.crewman && drawArcs(this.asked, this.crewman, lens));
    fill(
      layers.marks,
      ring(unitOn(board, this.asked?.joined) ?? this.asked, "asked"),
      attacks.map((order) => ring(unitOn(board, order.target), "crosshair")),
      this.dotted.toReversed().map(spot),
    );
    return this.dotted.map((order) => lens.point(order.to)).map(([x, y]) => ({ x, y, width: 2.6 * r, height: 2.6 * r, legible: true }));
  }

  aimedAt(name) {
    const concerns = (order) => order.target === name || unitOn(this.table.board, order.target)?.joined === name;
    return [...this.numbered, ...this.orders.filter(isApproach)].filter(concerns);
  }

  /** True if a click on the table was meant for a dot. A finger need only come near one. */
  tapped(click) {
    const away = (spot) => {
      const { x, y, width, height } = spot.getBoundingClientRect();
      return distance([x + width / 2, y + height / 2], [click.clientX, click.clientY]);
    };
    const [nearest] = [...this.table.layers.marks.querySelectorAll(".spot")].reverse().sort((a, b) => away(a) - away(b));
    const isNear = pointer.isFinger && nearest && away(nearest) < 18 && !click.target.closest(".unit");
    const spot = click.target.closest(".spot") ?? (isNear ? nearest : null);
    if (!spot) return void this.preview((this.picked = null));
    this.table.card.close();
    this.choose(this.dotted.find(({ index }) => `${index}` === spot.dataset.index), click);
    return true;
  }

  /** Show where an order leads, and if it is to be `explained`, its words too, away from the unit. */
  preview(order, explained = false) {
    const { lens, layers, board, orders } = this.table;
    if (orders !== this) return;
    const planned = byId("planned");
    planned.hidden = !(order && explained);
    if (!planned.hidden) {
      const confirm = order === this.picked && html("button", { id: "confirm", class: "primary", click: () => this.give(order) }, "Do it");
      fill(planned, html("p", {}, Orders.words(order)), confirm).className = lens.point(order.to ?? this.asked.at)[1] > lens.window.y ? "above" : "below";
    }
    if (!order?.to) return void fill(layers.preview, order && arrowBetween(this.asked, unitOn(board, order.target), "planned", lens));
    const [cx, cy] = lens.point(order.to);
    fill(layers.preview, svg("circle", { class: "ghost", cx, cy, r: this.asked.radius }), drawArrow(lens.point(this.asked.at), [cx, cy], "planned", lens));
  }
}

/** An arrow key moves to the nearest button that way in a pad, and otherwise up or down the list. */
function moveFocus(key) {
  const [across, down] = ARROWS.get(key);
  const middle = (button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const from = document.activeElement;
  const padded = from.closest(".pad") ? [...byId("orders").querySelectorAll(".pad .order")] : [];
  const offsets = padded.map((button) => ({ button, by: middle(button).map((place, axis) => place - middle(from)[axis]) }));
  const thatWay = offsets.filter(({ by: [x, y] }) => x * across + y * down > 4 && Math.abs(x * down + y * across) < 4);
  if (thatWay.length) return thatWay.sort((a, b) => Math.hypot(...a.by) - Math.hypot(...b.by))[0].button.focus();
  if (padded.length && across) return undefined;
  const scope = from.closest("#card") ?? byId("orders");
  const buttons = [...scope.querySelectorAll(".order, summary")].filter((each) => each.checkVisibility() && (each === from || !padded.includes(each)));
  const place = buttons.indexOf(from);
  return buttons.at(place < 0 && across + down < 0 ? -1 : (place + across + down) % buttons.length)?.focus();
}
