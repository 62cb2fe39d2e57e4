// A story as beats: one event each, with the board as it stood just then.
//
// A story holds the board only after each decision, and one decision can set off a whole rout. So each change to a
// unit is shown at the event that accounts for it, and the last beat of a decision shows the stored board.

const kinds = (names) => new Set(names.split(" "));
const MOVING = kinds("moves runs contact falls-short flees wanders follows-up enters joins leaves drives pushed hides turret-turns");
const HARMING = kinds("damage loses burns healed vehicle-hit critical crewman-killed sleeps wakes");
const REMOVING = kinds("destroyed caught trapped leaves-table collapses");
const CONDITION_FROM = new Map([["flees", "broken"], ["cowers", "broken"], ["rages", "raging"], ["cowed", "cowed"], ...["blessed", "empowered", "guided", "fogged", "stunned", "overwatch"].map((name) => [name, name])]);
const PHASE_OF_RULE = [
  [/^CORE-[45]$/, "initiative"],
  [/^(PANIC-1|TERROR-3|STUPID-[15]|FRENZY-1)$/, "nerve"],
  [/^STUPID-3$/, "compulsory"],
  [/^(MELEE-[135]|PANIC-2)$/, "melee"],
  [/^BREAK-2$/, "rally"],
];

const unitOn = (board, name) => board.units.find((unit) => unit.name === name);
const isTestOfNerve = (event) => ["test", "rerolled-test", "crew-nerve"].includes(event?.kind);
const isBroken = (unit) => unit.conditions.includes("broken");

function boardAfter(board, step) {
  const changes = new Map(Object.entries(step.units ?? {}));
  const units = board.units.map((unit) => (changes.has(unit.name) ? { ...unit, ...changes.get(unit.name) } : unit));
  return { ...board, ...step.board, units };
}

function beatsOf(story) {
  const beats = [{ board: story.start, event: null, causes: [], chain: [], trails: [], focus: [] }];
  const memory = { turnBegan: story.start, chains: new Map(), trails: [], beaten: [] };
  let board = story.start;
  for (const step of story.steps) {
    const events = (step.events ?? []).map((event) => ({ value: 0, ...event }));
    const end = boardAfter(board, step);
    events.forEach((event, index) => {
      const before = board;
      board = midStep(board, end, event, events.slice(index + 1));
      const shown = index === events.length - 1 ? { ...end, phase: board.phase } : board;
      beats.push({ board: shown, event, ...traced(memory, event, before, board) });
    });
    board = end;
  }
  return { beats, now: board };
}

function midStep(board, end, event, later) {
  const units = board.units.map((unit, index) => {
    const bodies = [unit.name, unit.joined];
    return event.unit != null && bodies.includes(event.unit) ? changed(board, unit, end.units[index], event, later) : unit;
  });
  const turn = event.kind === "turn" ? event.value : board.turn;
  return { ...board, units, turn, phase: phaseAt(board, end, event) };
}

function phaseAt(board, end, event) {
  const cited = PHASE_OF_RULE.find(([pattern]) => pattern.test(event.rule ?? ""));
  if (cited) return cited[1];
  const unit = unitOn(board, event.unit);
  const compelled = unit && ((event.rule === "BREAK-1" && isBroken(unit) && event.kind !== "leaves-table") || event.kind === "charges");
  return compelled && ["initiative", "nerve"].includes(board.phase) ? "compulsory" : board.phase;
}

function changed(board, unit, final, event, later) {
  const isLastOf = (group) => group.has(event.kind) && !later.some((next) => next.unit === event.unit && group.has(next.kind));
  const next = { ...unit };
  if (REMOVING.has(event.kind) && !final.at) return final;
  if (isLastOf(MOVING) && (final.at || final.last_seen) || (event.kind === "revealed" && !unit.at && final.at)) {
    for (const key of ["at", "last_seen", "facing", "joined", "fighting", "building", "vehicle"]) next[key] = final[key];
  } else if (event.kind === "flees" && unit.at) {
    // Its flight is not stored, because it is about to be caught or to flee again.
    const threat = unitOn(board, event.other)?.at ?? [unit.at[0], unit.at[1] + (unit.side === "red" ? 1 : -1)];
    next.at = stepToward(unit.at, threat, -event.value).map((inches, axis) => Math.max(0, Math.min(board.table[axis], inches)));
  }
  if (event.unit === unit.name && isLastOf(HARMING) && final.fate === "fighting") {
    for (const key of ["models", "wounds_left", "vehicle"]) next[key] = final[key];
  }
  const lost = { rallies: "broken", revealed: "hidden", flees: "engaged" }[event.kind];
  const gained = CONDITION_FROM.get(event.kind);
  next.conditions = [...unit.conditions.filter((held) => held !== lost && held !== gained), ...(gained ? [gained] : [])];
  if (event.kind === "flees") next.fighting = [];
  return next;
}

/** Who set a test off, the chain of routs that led to it, recent flights, and the units worth a close look. */
function traced(memory, event, before, board) {
  const unit = unitOn(before, event.unit);
  if (event.kind === "turn") {
    memory.trails = memory.trails.filter((trail) => trail.turn >= event.value - 1);
    memory.beaten = [];
  }
  if (event.kind === "goes-first") memory.turnBegan = board;
  if (!unit) return { causes: [], chain: [], trails: memory.trails, focus: [] };
  const causes = isTestOfNerve(event) ? causesOf(memory, event, unit, before) : [];
  if (isTestOfNerve(event) && event.rule !== "BREAK-2") {
    const earlier = causes.map((cause) => (cause.side === unit.side && memory.chains.get(cause.name)) || [cause.name]);
    const longest = earlier.reduce((best, chain) => (chain.length > best.length ? chain : best), []);
    memory.chains.set(unit.name, [...longest, unit.name]);
  }
  // A unit that chose to flee a charge took no test, and is a link all the same.
  if (event.kind === "flees" && event.other && !isBroken(unit) && memory.tested !== unit.name) memory.chains.set(unit.name, [event.other, unit.name]);
  const chain = isTestOfNerve(event) || event.rule === "BREAK-1" ? (memory.chains.get(unit.name) ?? []) : [];
  if (event.kind === "rallies" || (event.passed && event.rule !== "BREAK-2")) memory.chains.delete(unit.name);
  const downfall = { caught: "PANIC-4", "general-slain": "PANIC-5", destroyed: before.phase === "melee" && "PANIC-2" }[event.kind];
  if (downfall || (event.rule === "MELEE-3" && event.passed === false)) memory.beaten.push({ unit, rule: downfall || "PANIC-2" });
  const fledTo = event.kind === "flees" && unit.at && unitOn(board, unit.name).at;
  if (fledTo) memory.trails = [...memory.trails, { name: unit.name, from: unit.at, to: fledTo, radius: unit.radius, turn: board.turn }];
  const frightened = isTestOfNerve(event) ? /^(PANIC|TERROR|FEAR|MELEE)/.test(event.rule) : event.rule === "BREAK-1" && memory.tested === unit.name;
  memory.tested = frightened ? unit.name : null;
  const focus = frightened ? [unit, unitOn(board, unit.name), ...causes].filter((each) => each.at) : [];
  return { causes, chain, trails: memory.trails, focus };
}

function causesOf(memory, event, unit, board) {
  if (event.other) return [unitOn(board, event.other)].filter(Boolean);
  if (event.rule === "MELEE-3") return (unit.fighting ?? []).map((name) => unitOn(board, name)).filter(Boolean);
  if (event.rule === "PANIC-1") {
    const near = (friend) => distance(friend.at, unit.at) - friend.radius - unit.radius <= board.ranges.fleeing_friends + 0.03;
    return memory.turnBegan.units.filter((other) => other.side === unit.side && other.at && unit.at && !other.joined && isBroken(other) && near(other));
  }
  const fallen = memory.beaten.filter((each) => each.rule === event.rule && each.unit.side === unit.side).map((each) => each.unit);
  const gap = (friend) => (friend.at && unit.at ? distance(friend.at, unit.at) - friend.radius : 1e9);
  return fallen.sort((a, b) => gap(a) - gap(b)).slice(0, 1);
}
