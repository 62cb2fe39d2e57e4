// The words round the table: the heading, the caption for the present beat, and the log.

const PHASES = ["initiative", "nerve", "compulsory", "psionics", "movement", "shooting", "melee", "rally"];
const MINOR = kinds("duel damage moves runs drives crew-acts initiative goes-first blasted overwatch");
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

function showHeading(story, board) {
  byId("scenario").textContent = story.scenario;
  for (const side of ["red", "blue"]) {
    byId(`${side}-player`).textContent = `${titled(side)}: ${story.players[side]}`;
    byId(`${side}-score`).textContent = board.scores[side];
  }
  byId("turn").textContent = `Turn ${board.turn} of ${board.turns}`;
  fill(byId("phases"), PHASES.map((phase) => html("li", { class: phase === board.phase && !board.over && "now" }, titled(phase))));
  const unseen = board.units.filter((unit) => unit.fate === "fighting" && !unit.at && !unit.last_seen);
  byId("unseen").textContent = unseen.length ? `Hidden somewhere: ${unseen.map((unit) => unit.name).join(", ")}` : "";
}

function drawDie(face) {
  const pips = (PIPS[face] ?? []).map((n) => svg("circle", { cx: 5 + (n % 3) * 5, cy: 5 + Math.floor(n / 3) * 5, r: 1.9 }));
  return svg("svg", { class: "die", viewBox: "0 0 20 20", role: "img", "aria-label": `${face}` }, pips);
}

function showCaption(story, { board, event, chain }) {
  const caption = byId("caption");
  caption.className = event?.passed == null ? "" : event.passed ? "passed" : "failed";
  if (!event) {
    const help = "Step with the arrow keys, and point at a unit to read about it.";
    return fill(caption, html("div", {}, html("p", { class: "sentence" }, story.description || story.scenario), html("p", { class: "note" }, help)));
  }
  const twoDice = ["test", "rerolled-test", "psi-roll", "flees"].includes(event.kind);
  const links = chain.map((name, n) => [n > 0 && " → ", html("b", { class: unitOn(board, name)?.side }, name)]);
  return fill(
    caption,
    twoDice && html("div", { class: "dice" }, (event.dice ?? []).slice(0, 3).map(drawDie)),
    html(
      "div",
      {},
      html("p", { class: "sentence" }, event.text),
      event.rule && html("p", { class: "note" }, html("span", { class: "rule" }, event.rule), story.notes[event.rule]),
      chain.length > 1 && html("p", { class: "chain" }, "How the fright spread: ", links),
    ),
  );
}

function logEntry(story, { board, event }, jump) {
  if (!event) return html("li", { hidden: "" });
  const classes = [
    unitOn(board, event.unit)?.side,
    event.kind === "turn" ? "turn" : MINOR.has(event.kind) && "minor",
    isTestOfNerve(event) && (event.passed ? "passed" : "failed"),
  ];
  const rule = event.rule && event.kind !== "turn" && html("span", { class: "rule", title: story.notes[event.rule] }, event.rule);
  return html("li", { class: classes.filter(Boolean).join(" "), click: jump }, rule, event.kind === "turn" ? `Turn ${event.value}` : event.text);
}
