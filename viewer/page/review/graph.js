// The chance to win, decision by decision: red's share rises from the bottom, and blue's hangs from the top.

const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const percent = (chance) => `${Math.round(100 * chance)}%`;

class Graph {
  /** `turns` gives the turn of each position. `pick` is called with the number of the decision pointed at. */
  constructor(turns, pick) {
    this.last = turns.length - 1;
    const size = { viewBox: `0 0 ${this.last} 1`, preserveAspectRatio: "none", "aria-hidden": "true" };
    this.plot = svg("svg", size);
    this.marks = html("div", {});
    this.reading = html("b", {});
    this.cursor = html("div", { class: "cursor" }, this.reading);
    const starts = turns.flatMap((turn, n) => (turn === turns[n - 1] ? [] : [this.placed(html("span", { class: "turn-line" }, `${turn}`), n)]));
    const point = (event) => {
      if (event.type === "pointerdown" && !event.target.closest("button")) this.element.setPointerCapture(event.pointerId);
      if (!this.element.hasPointerCapture(event.pointerId)) return;
      const { left, width } = this.element.getBoundingClientRect();
      pick(1 + Math.max(0, Math.min(this.last, Math.round(((event.clientX - left) / width) * this.last))));
    };
    const about = { id: "graph", role: "group", "aria-label": "The chance to win, turn by turn", pointerdown: point, pointermove: point };
    this.element = html("div", about, this.plot, starts.length <= 12 ? starts : [], this.cursor, this.marks);
  }

  placed(element, position, chance) {
    const inside = (share) => `clamp(10px, ${100 * share}%, 100% - 10px)`;
    if (chance == null) element.style.left = `${(100 * position) / this.last}%`;
    else Object.assign(element.style, { left: inside(position / this.last), bottom: inside(chance) });
    return element;
  }

  /** The review may be unfinished, and the graph then ends where it has got to. */
  draw({ chances, mistakes, swings }, showMistake, showSwing) {
    this.chances = chances;
    const line = chances.map((chance, n) => `${n},${1 - chance}`).join(" ");
    const area = (side, edge) => svg("polygon", { class: side, points: `0,${edge} ${line} ${chances.length - 1},${edge}` });
    fill(this.plot, area("red", 1), area("blue", 0), svg("path", { class: "even", d: `M0 0.5H${this.last}` }), svg("polyline", { points: line }));
    const ofMistake = (mistake) => ({
      at: [mistake.decision - 1, chances[mistake.decision - 1]],
      size: mistake.lost,
      button: [mistake.grade, `${titled(mistake.side)}'s ${mistake.grade}: ${mistake.played.label}`, GLYPHS[mistake.grade], () => showMistake(mistake)],
    });
    const ofSwing = (swing) => ({
      at: [swing.decision - 0.5, (chances[swing.decision - 1] + chances[swing.decision]) / 2],
      size: swing.gain,
      button: ["swing", `Dice: ${swing.text}`, drawDie(5), () => showSwing(swing)],
    });
    // Where marks would cover each other, the largest is shown. The lists have them all.
    const { width, height } = this.element.getBoundingClientRect();
    const pixelsOf = ({ at }) => [(at[0] / this.last) * (width || 360), at[1] * ((height || 100) - 20)];
    const shown = [];
    for (const mark of [...mistakes.map(ofMistake), ...swings.map(ofSwing)].sort((a, b) => b.size - a.size)) {
      if (shown.every((other) => distance(pixelsOf(mark), pixelsOf(other)) > 19)) shown.push(mark);
    }
    const drawMark = ({ at, button: [kind, label, sign, click] }) =>
      this.placed(html("button", { class: `glyph ${kind}`, title: label, "aria-label": label, click }, sign), ...at);
    fill(this.marks, shown.map(drawMark));
  }

  pointAt(position) {
    const chance = this.chances?.[position];
    this.placed(this.cursor, position).classList.toggle("late", position > 0.7 * this.last);
    this.cursor.classList.toggle("low", chance > 0.5);
    this.reading.textContent = chance == null || position === this.last ? "" : chance < 0.5 ? `Blue ${percent(1 - chance)}` : `Red ${percent(chance)}`;
  }
}
