// What a review found, in words: the card for one mistake, luck beside skill, and the lists.

const withSign = (chance) => `${chance < 0 ? "−" : "+"}${percent(Math.abs(chance))}`;
const favoured = (forRed) => (forRed < 0 ? "blue" : "red");
const glyphOf = ({ grade }) => html("span", { class: `glyph ${grade}`, title: titled(grade) }, GLYPHS[grade]);

function describeMistake(mistake) {
  const order = (kind, { label, odds }, chance) =>
    html("div", { class: `tried as-${kind}` }, html("span", {}, titled(kind)), html("p", {}, label, odds.map((text) => html("small", {}, text))), html("b", {}, percent(chance)));
  const range = [mistake.low, Math.min(1, mistake.high)].map((chance) => Math.round(100 * chance)).join(" to ");
  return [
    html("h2", {}, glyphOf(mistake), ` ${titled(mistake.grade)}: `, html("b", { class: mistake.side }, mistake.unit ?? titled(mistake.side))),
    order("played", mistake.played, mistake.chance),
    order("better", mistake.better, mistake.chance + mistake.lost),
    html("p", { class: "note" }, `Chance to win, on what ${mistake.side} knew: ${withSign(-mistake.lost)} (${range}).`),
  ];
}

function headlineOf({ winner, over, lost, luck }) {
  const skill = lost.blue - lost.red;
  const result = !over ? "The game is unfinished." : winner ? `${titled(winner)} won.` : "A draw.";
  const play = Math.abs(skill) < 0.05 ? "Both sides played about as well" : `${titled(favoured(skill))} played better`;
  const dice = Math.abs(luck.red) < 0.05 ? "the dice were even" : `${favoured(luck.red)} had the luck`;
  return `${result} ${play}, and ${dice}.`;
}

/** Luck beside skill. Each bar leans toward the side that gained. */
function drawLedger({ chances, lost, luck }) {
  const rows = [
    ["The opening", chances[0] - 0.5, "How far the armies and the ground were from even"],
    ["Red's play", -lost.red, "The chance to win that red's decisions gave away"],
    ["Blue's play", lost.blue, "The chance to win that blue's decisions gave away"],
    ["The dice", luck.red, "What the rolls gave, beyond what could be expected of them"],
  ];
  const widest = Math.max(0.5, ...rows.map(([, forRed]) => Math.abs(forRed)));
  const row = ([name, forRed, title]) => {
    const bar = html("i", { class: favoured(forRed) });
    bar.style.width = `${(50 * Math.abs(forRed)) / widest}%`;
    const amount = Math.abs(forRed) < 0.005 ? html("b", {}, "even") : html("b", { class: favoured(forRed) }, `${percent(Math.abs(forRed))} to ${favoured(forRed)}`);
    return html("li", { title }, html("span", {}, name), html("span", { class: "bar" }, bar), amount);
  };
  return html("ul", { id: "ledger" }, rows.map(row));
}

function listMistakes({ mistakes, lost, players }, side, show) {
  const own = mistakes.filter((mistake) => mistake.side === side);
  const entry = (mistake) => {
    const words = html("span", {}, `${mistake.unit ? `${mistake.unit}: ` : ""}${mistake.played.label}`, html("small", {}, `Turn ${mistake.turn}. Better: ${mistake.better.label}`));
    return html("button", { class: "finding", "data-decision": `${mistake.decision}`, click: () => show(mistake) }, glyphOf(mistake), words, html("b", {}, withSign(-mistake.lost)));
  };
  return html(
    "section",
    { class: "findings" },
    html("h3", { class: side }, `${titled(side)} (${players[side]}) gave away ${percent(lost[side])}`),
    own.length ? own.slice(0, 4).map(entry) : html("p", { class: "note" }, "No one decision was clearly wrong."),
    own.length > 4 && html("details", {}, html("summary", {}, `${own.length - 4} more`), own.slice(4).map(entry)),
  );
}

function listSwings({ swings }, show) {
  const entry = (swing) => {
    const words = html("span", {}, swing.text, html("small", {}, `Turn ${swing.turn}`));
    return html("button", { class: "finding", click: () => show(swing) }, html("span", { class: "glyph swing" }, drawDie(5)), words, html("b", { class: swing.side }, withSign(swing.gain)));
  };
  return swings.length > 0 && html("section", { class: "findings" }, html("h3", {}, "The rolls that mattered most"), swings.map(entry));
}
