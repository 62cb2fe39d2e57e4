// What is drawn over the table for the present beat: who acts, on whom, and why.

const AIMED = kinds("shoots sprays charges casts psi-damage rams duel hacks blocks");

function drawArrow(from, to, name, lens) {
  if (distance(from, to) < 0.3) return null;
  const head = Math.min(0.75 * lens.text, distance(from, to));
  const neck = stepToward(to, from, head);
  const [dx, dy] = [(to[0] - neck[0]) / 2, (to[1] - neck[1]) / 2];
  return svg(
    "g",
    { class: `arrow ${name}` },
    svg("line", { x1: from[0], y1: from[1], x2: neck[0], y2: neck[1] }),
    svg("path", { d: `M${to}L${neck[0] - dy} ${neck[1] + dx}L${neck[0] + dy} ${neck[1] - dx}z` }),
  );
}

function arrowBetween(a, b, name, lens) {
  if (!a?.at || !b?.at) return null;
  const [from, to] = [lens.point(a.at), lens.point(b.at)];
  const close = distance(from, to) < a.radius + b.radius + 1.6;
  return drawArrow(close ? from : stepToward(from, to, a.radius), stepToward(to, from, close ? b.radius / 2 : b.radius + 0.3), name, lens);
}

/** The reach of each cause of Terror, and of the Panic that each fleeing unit spreads. */
function drawRanges({ board, event, causes }, lens) {
  const ring = (unit, inches, name) => {
    const [cx, cy] = lens.point(unit.at);
    const beside = isTestOfNerve(event) && !causes.some((cause) => cause.name === unit.name);
    return inches != null && svg("circle", { class: `range ${name} ${beside ? "beside-the-point" : ""}`, cx, cy, r: unit.radius + Math.max(0, inches) });
  };
  return board.units.filter((unit) => unit.at && !unit.joined).map((unit) => [
    [unit, ...companionsOf(board, unit)].some((member) => member.traits.includes("terror")) && ring(unit, board.ranges.terror, "terror"),
    isBroken(unit) && ring(unit, board.ranges.fleeing_friends, "panic"),
  ]);
}

function drawTrails(beat, lens) {
  const matters = ({ name, turn }) => turn === beat.board.turn || beat.chain.includes(name);
  return beat.trails.filter(matters).map(({ from, to, radius, turn }) => {
    const [start, end] = [lens.point(from), lens.point(to)];
    const age = turn < beat.board.turn ? "old" : "";
    return [
      svg("circle", { class: `left-behind ${age}`, cx: start[0], cy: start[1], r: radius }),
      distance(start, end) > radius && drawArrow(start, stepToward(end, start, radius), `flight ${age}`, lens),
    ];
  });
}

function drawSpotlight({ board, event, causes }, lens) {
  const member = event && unitOn(board, event.unit);
  const unit = member && (unitOn(board, member.joined) ?? member);
  if (!unit?.at) return [];
  const [cx, cy] = lens.point(unit.at);
  const verdict = event.passed == null ? "" : event.passed ? "passed" : "failed";
  const words = shoutOf(event);
  return [
    svg("circle", { class: `halo ${isTestOfNerve(event) ? verdict : ""}`, cx, cy, r: unit.radius + 0.35 }),
    causes.map((cause) => arrowBetween(cause, unit, cause.side === unit.side ? "panic" : "terror", lens)),
    AIMED.has(event.kind) && arrowBetween(unit, unitOn(board, event.other), event.kind, lens),
    words && drawBubble(words, unit, board, causes, verdict || "failed", lens),
  ];
}

function shoutOf(event) {
  if (event.kind === "loses") return `−${event.value}`;
  if (event.kind === "vehicle-hit") return event.value ? `−${event.value} integrity` : "";
  if (!isTestOfNerve(event)) return "";
  const family = (event.rule ?? "").split("-")[0].toLowerCase();
  const name = { melee: "break", break: "rally", stupid: "stupidity", frenzy: "restraint" }[family] ?? family;
  return `${titled(`${name}`)} test ${event.passed ? "passed" : "failed"}`;
}

function drawBubble(words, unit, board, causes, verdict, lens) {
  const size = 0.85 * lens.text;
  const half = widthOf(words, size) / 2 + 0.5 * size;
  const boxRound = (at, radius) => ({ x: lens.point(at)[0], y: lens.point(at)[1], width: 2 * radius, height: 2 * radius });
  const others = board.units.filter((other) => other.at && other !== unit).map((other) => boxRound(other.at, other.radius));
  const arrows = causes.filter((cause) => cause.at).map((cause) => boxRound(stepToward(unit.at, cause.at, unit.radius + 1), 1));
  const centre = lens.point(unit.at);
  const [x, y] = roomForLabel(centre, unit.radius + 0.2, 2 * half, 1.5 * size, [...others, ...arrows], lens).map((inches, axis) => inches + centre[axis]);
  return svg(
    "g",
    { class: `bubble ${verdict}` },
    svg("rect", { x: x - half, y: y - 0.75 * size, width: 2 * half, height: 1.5 * size, rx: 0.4 * size }),
    drawWords(null, words, [x, y], size, lens),
  );
}
