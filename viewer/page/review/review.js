// A replay with its review. An exported page holds the findings; a served one asks for them as they come.

const story = JSON.parse(byId("data").textContent);
const isServed = !story.review;
// Position n is the table before decision n + 1, and the last is the end. These are the beats that show them.
const beatAt = story.steps.reduce((beats, step) => [...beats, (beats.at(-1) ?? 0) + (step.events?.length ?? 0)], []);
const decisionCount = beatAt.length - 1;
const ownSide = ["red", "blue"].find((side) => story.players[side] === "human");
let review = story.review;
let decision = 1;

const playback = new Playback(showPlace);
const address = new Address(
  () => ({ step: playback.at, decision }),
  (place) => (place.step == null || beatAt[place.decision - 1] === place.step ? showDecision(place.decision ?? Infinity) : playback.jump(place.step)),
);
playback.begin(story, ownSide ?? "red");
const graph = new Graph(beatAt.map((beat) => playback.beats[beat].board.turn), showDecision);
const [verdict, findings] = [html("section", { id: "verdict", "aria-live": "polite" }), html("div", { id: "findings" })];
document.body.classList.add("reviewing");
fill(byId("orders"), graph.element, verdict, findings);

function showDecision(number) {
  decision = Math.max(1, Math.min(decisionCount + 1, number));
  playback.jump(beatAt[decision - 1]);
}

function leap(to) {
  address.leave();
  to();
  byId("orders").scrollTop = 0;
}

const showMistake = (mistake) => leap(() => showDecision(mistake.decision));
const showSwing = (swing) => leap(() => playback.jump(swing.event + 1));

function showNextMistake(way) {
  const inOrder = (review?.mistakes ?? []).toSorted((a, b) => way * (a.decision - b.decision));
  const next = inOrder.find((mistake) => way * (mistake.decision - decision) > 0) ?? inOrder[0];
  if (next) showMistake(next);
}

function showPlace() {
  // Decisions that log nothing share a beat, so the one that was asked for is kept.
  if (beatAt[decision - 1] !== playback.at) decision = beatAt.findLastIndex((beat) => beat <= playback.at) + 1 || 1;
  const mistake = beatAt[decision - 1] === playback.at && review?.mistakes.find((each) => each.decision === decision);
  graph.pointAt(decision - 1);
  document.body.classList.toggle("at-mistake", Boolean(mistake));
  if (mistake) closeInOn(mistake, playback.table);
  fill(playback.table.layers.marks, mistake && drawOrders(mistake, playback.table));
  const takeOver = (side, words) => html("button", { class: mistake && "primary", click: () => tryAgain(side) }, words);
  const sides = isServed && review && decision <= decisionCount ? [mistake?.side ?? ownSide ?? ["red", "blue"]].flat() : [];
  const next = review?.mistakes.length > 0 && html("button", { id: "next-mistake", class: !mistake && "primary", title: "Next mistake (M)", click: () => showNextMistake(1) }, "Next mistake");
  const buttons = sides.map((side) => takeOver(side, mistake ? "Try again from here" : sides.length > 1 ? `Play on as ${side}` : "Play on from here"));
  fill(verdict, mistake && describeMistake(mistake), html("div", { class: "row" }, buttons, next));
  for (const entry of findings.querySelectorAll("[data-decision]")) entry.classList.toggle("now", entry.dataset.decision === `${mistake?.decision}`);
  address.keep();
}

const bodyOn = (board, name) => unitOn(board, unitOn(board, name)?.joined) ?? unitOn(board, name);

/** On all that the two orders concern, rather than on the event before them. */
function closeInOn({ unit, played, better }, table) {
  const bodies = [unit, played.target, better.target].map((name) => bodyOn(table.board, name));
  const focus = [...bodies, ...[played, better].map(({ to }) => ({ at: to, radius: 2 }))].filter((thing) => thing?.at);
  table.draw({ ...table.beat, event: null, causes: [], focus: focus.map(({ at, radius }) => ({ at, radius: radius + 4 })) });
}

/** The order that was given, and the better one, on the table. */
function drawOrders(mistake, { board, lens }) {
  const unit = bodyOn(board, mistake.unit);
  if (!unit?.at) return [];
  const ring = (at, name) => svg("circle", { class: name, cx: lens.point(at)[0], cy: lens.point(at)[1], r: unit.radius + (at === unit.at ? 0.5 : 0) });
  const draw = (kind) => {
    const { to, target } = mistake[kind];
    if (to && distance(to, unit.at) > 0.3) return [ring(to, `end as-${kind}`), drawArrow(lens.point(unit.at), lens.point(to), `as-${kind}`, lens)];
    return bodyOn(board, target) !== unit && arrowBetween(unit, bodyOn(board, target), `as-${kind}`, lens);
  };
  return [ring(unit.at, "marked"), draw("played"), draw("better")];
}

function showFindings() {
  graph.draw(review, showMistake, showSwing);
  const progress = html("progress", { max: `${review.decisions}`, value: `${review.reviewed}`, "aria-label": "Decisions reviewed" });
  const summary = () => [html("h2", { id: "headline" }, headlineOf(review)), drawLedger(review)];
  const sides = ownSide === "blue" ? ["blue", "red"] : ["red", "blue"];
  fill(
    findings,
    review.reviewed < review.decisions
      ? html("p", { class: "note" }, `Reviewing decision ${review.reviewed + 1} of ${review.decisions}…`, progress)
      : [summary(), sides.map((side) => listMistakes(review, side, showMistake)), listSwings(review, showSwing)],
  );
  showPlace();
}

function showTrouble({ message }) {
  byId("trouble")?.remove();
  findings.prepend(html("p", { id: "trouble", role: "alert" }, message[0].toUpperCase() + message.slice(1)));
}

function tryAgain(side) {
  ask("retry", { decision, side }).then((answer) => location.assign(answer.address), showTrouble);
}

async function fetchReview() {
  fill(findings, html("p", { class: "note" }, "Playing the game through again…"));
  do {
    review = await ask("review");
    showFindings();
  } while (review.reviewed < review.decisions);
}

onKey((key) => key === "m" && (showNextMistake(1), true));
if (/\/review\/[^/]+\/$/.test(location.pathname)) byId("menu").prepend(html("a", { class: "button", href: "../../" }, "Back"));
address.follow();
if (isServed) fetchReview().catch((error) => (fill(findings), showTrouble(error)));
else showFindings();
