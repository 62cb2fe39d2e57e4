// The score, where it came from, and why the battle ended as it did.

const SIDES = ["red", "blue"];
const SOURCES = new Map(Object.entries({ kills: "Kills", flights: "Flights", objectives: "Objectives", prizes: "Prizes", head_start: "Head start" }));

/** A replay of the first release has no tally. */
const sourcesOf = ({ tally }) => [...SOURCES].filter(([key]) => tally && (key !== "head_start" || SIDES.some((side) => tally[side][key])));

function showScores(story, board) {
  for (const side of SIDES) {
    fill(byId(`${side}-player`), titled(side), html("span", { class: story.players[side] !== "you" && "wide" }, `: ${story.players[side]}`));
    byId(`${side}-score`).textContent = board.scores[side];
  }
  const pair = (key) => SIDES.map((side, n) => [n > 0 && "–", html("b", { class: side }, `${board.tally[side][key]}`)]);
  fill(byId("tally"), sourcesOf(board).map(([key, name]) => html("div", { "data-source": key }, html("dt", {}, name), html("dd", {}, pair(key)))));
}

function explainResult(board) {
  const { winner, tally, scores } = board;
  const gone = SIDES.filter((side) => !board.units.some((unit) => unit.side === side && unit.fate === "fighting"));
  const loser = SIDES.find((side) => side !== winner);
  const ending = gone.length === 2 ? "Both armies were wiped out, so the score decided." : `All ${board.turns} turns were played, so the score decided.`;
  const why = gone.length === 1 ? `${titled(gone[0])} was wiped out in turn ${board.turn}. A side with no unit left loses at once, whatever the score.` : ending;
  const lead = (key) => Math.round(100 * (tally[winner][key] - tally[loser][key])) / 100;
  const [most] = winner && gone.length !== 1 ? sourcesOf(board).sort(([a], [b]) => lead(b) - lead(a)) : [];
  const row = (name, values) => html("tr", {}, html("th", {}, name), SIDES.map((side) => html("td", { class: side }, `${values(side)}`)));
  return [
    html("p", { id: "why" }, why, most && ` ${titled(winner)} gained most on ${most[0] === "head_start" ? "its head start" : most[0]}: ${lead(most[0])} points.`),
    tally && html("table", { class: "result" }, html("thead", {}, row("", titled)), html("tbody", {}, sourcesOf(board).map(([key, name]) => row(name, (side) => tally[side][key]))), html("tfoot", {}, row("Score", (side) => scores[side]))),
  ];
}
