// The briefing before a battle, and the help that repeats it at any time.

const MARKS = [
  ["unit", "A unit: a dot for each model, and a nose where it faces. ×8 counts models, ♥3 wounds, and ★ is the general."],
  ["leader", "A character that has joined a squad."],
  ["fleeing", "A Broken unit, in flight."],
  ["gained", "A trait that a unit has only for now, by a power or from a unit nearby. On a crowded table it is just ✦."],
  ["melee", "A melee."],
  ["terror", "The reach of Terror. An enemy that starts a turn in it tests Leadership, or flees."],
  ["faced", "A unit that has faced Terror. It tests for that only once."],
  ["panic", "The reach of Panic. Friends that start a turn in it may flee too."],
  ["move", "Where a move would end. It is hollow for a run, and orange if there is a risk."],
  ["target", "An enemy that can be attacked now."],
  ["arc", "What a vehicle's gun covers. In the crew panel ● is a half action left, and ↯ a reaction."],
];
const KEYS = [
  ["1 to 9", "Give that order"],
  ["↑ ↓ Enter", "Choose among the orders. In a pad of moves, all four arrows"],
  ["Esc", "Close a card, or cancel an order that is half given"],
  ["H, S", "A hint; skip to your move"],
  ["C", "Each unit's card in turn. Tab and Enter reach them too"],
  ["+ − 0", "Zoom in, out, and to the whole table. Or pinch, or use the wheel, and drag"],
  ["← → Home End", "Step through what has happened"],
  ["P, N", "Play or pause; jump to the next test of nerve"],
];

function drawBriefing({ description, briefing, start, players }) {
  const army = (side) => {
    const units = start.units.filter((unit) => unit.side === side).map((unit) => `${unit.general ? "★" : ""}${plainName(unit)}${unit.full_models > 1 ? ` ×${unit.full_models}` : ""}`);
    return html("li", {}, html("b", { class: side }, `${titled(side)} (${players[side]})`), ` ${units.join(", ")}`);
  };
  const changed = Object.entries(briefing?.rules ?? {}).map(([name, value]) => `${name.replaceAll("_", " ")}: ${value === true ? "on" : value === false ? "off" : value}`);
  return [
    description && html("p", { class: "description" }, description),
    briefing && [html("h3", {}, "What wins"), html("ul", { class: "bulleted" }, briefing.goals.map((goal) => html("li", {}, goal)))],
    html("h3", {}, "The armies"),
    html("ul", {}, SIDES.map(army)),
    changed.length > 0 && [html("h3", {}, "Rules changed for this battle"), html("p", {}, changed.join("; "))],
  ];
}

function drawLegend(board) {
  const key = (name, words) => html("li", {}, html("i", { class: `key ${name}` }), html("span", {}, words));
  const kinds = [...SITE_KINDS].filter(([kind]) => board.sites.some((site) => site.kind === kind));
  return [html("h3", {}, "Legend"), html("ul", { class: "legend" }, MARKS.map(([name, words]) => key(`of-${name}`, words)), kinds.map(([kind, words]) => key(`of-${kind}`, [html("b", {}, `${titled(kind)}. `), words])))];
}

function showHelp(story) {
  const pairs = (rows) => html("dl", { class: "pairs" }, rows.map(([name, words]) => [html("dt", {}, name), html("dd", {}, words)]));
  const dialog = openDialog(
    { id: "helping", "aria-label": "Help", click: ({ target }) => target === dialog && dialog.close() },
    html("div", { class: "question" }, html("button", { click: () => dialog.close() }, "Close"), html("h2", {}, story.scenario)),
    html(
      "div",
      { class: "reading" },
      html("section", {}, drawBriefing(story), html("h3", {}, "A turn"), pairs([...PHASES].map(([phase, does]) => [titled(phase), does])), html("h3", {}, "Keys"), pairs(KEYS)),
      html("section", {}, drawLegend(story.start), html("h3", {}, "States"), pairs([...STATES].map(([name, { means }]) => [drawBadge(name), means]))),
    ),
  );
}
