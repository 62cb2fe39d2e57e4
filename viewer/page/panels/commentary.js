// The words round the table: the heading, the caption for the present beat, and the log.

const PHASES = new Map(Object.entries({
  initiative: "The side that rolls higher chooses who acts first. In each phase the sides then take turns, a unit at a time.",
  nerve: "Units near a terrifying enemy or near fleeing friends test Leadership on two dice, and flee if they roll over it.",
  compulsory: "Raging units charge, and dazed ones wander.",
  psionics: "Each psychic may try one ability, at some risk to itself.",
  movement: "Each unit gets one order, such as to hold, move, run or charge.",
  shooting: "Units that have not run or charged may shoot. The less they have done, the better they aim.",
  melee: "Models in contact fight duels. The losing unit tests Leadership, or breaks and flees.",
  rally: "Broken units try to rally, and then objectives score.",
}));
const MINOR = kinds("duel damage moves runs drives crew-acts initiative goes-first blasted overwatch");
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

function showHeading(story, board) {
  byId("scenario").textContent = story.scenario;
  showScores(story, board);
  byId("turn").textContent = `Turn ${board.turn} of ${board.turns}`;
  fill(byId("phases"), [...PHASES].map(([phase, does]) => html("li", { class: phase === board.phase && !board.over && "now", title: does }, titled(phase))));
  const unseen = board.units.filter((unit) => unit.fate === "fighting" && !unit.at && !unit.last_seen);
  byId("unseen").textContent = unseen.length ? `Hidden somewhere: ${unseen.map((unit) => shortName(unit, board)).join(", ")}` : "";
  byId("help").onclick = () => showHelp(story);
}

/** A sentence, with the sum that ends it set apart. */
function sentenceOf(event) {
  const [, words, working] = event.text.match(/^(.*) (\((?:Ballistic Skill|Weapon Skill|Leadership|Willpower|skill|[+-]\d)[^()]*\)\.)$/) ?? [];
  return working ? [words, " ", html("span", { class: "working" }, working)] : event.text;
}

function drawDie(face) {
  const pips = (PIPS[face] ?? []).map((n) => svg("circle", { cx: 5 + (n % 3) * 5, cy: 5 + Math.floor(n / 3) * 5, r: 1.9 }));
  return svg("svg", { class: "die", viewBox: "0 0 20 20", role: "img", "aria-label": `${face}` }, pips);
}

function showCaption(story, { board, event, chain }) {
  const caption = byId("caption");
  caption.className = event?.passed == null ? "" : event.passed ? "passed" : "failed";
  if (!event) {
    const help = "Step with ‹ and ›, and pick a unit to read about it.";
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
      html("p", { class: "sentence" }, sentenceOf(event)),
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
  return html("li", { class: classes.filter(Boolean).join(" "), click: jump }, rule, event.kind === "turn" ? `Turn ${event.value}` : sentenceOf(event));
}
