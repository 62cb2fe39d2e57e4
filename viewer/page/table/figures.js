// Units: their models, and the states that they can be in.

/** Each with its colour and its meaning. All have a badge on the table, but for the last two, which have marks. */
const STATES = new Map([
  ["broken", "rout", "takes no orders, and flees until it rallies"],
  ["asleep", "spell", "does nothing, and can be captured"],
  ["raging", "harm", "must charge, strikes more often and fears nothing"],
  ["shaken", "nerve", "has few action points this turn"],
  ["shaken-next-turn", "nerve", "will have few action points next turn"],
  ["dazed", "nerve", "takes no orders this turn"],
  ["cowed", "nerve", "fights at half Weapon Skill this turn"],
  ["stunned", "spell", "some models are knocked down for this turn"],
  ["fogged", "spell", "has few action points this turn"],
  ["drained", "spell", "cannot use abilities, and has few action points"],
  ["blessed", "boon", "shoots, fights and endures better this turn"],
  ["empowered", "boon", "adds its psychic level to nearly everything this turn, and is then drained"],
  ["guided", "boon", "its shots are surer, harder and longer this turn"],
  ["inspired", "boon", "finds its next test easier"],
  ["holds-stun", "boon", "its Stun will strike as melee begins"],
  ["burning", "harm", "will be hurt next turn"],
  ["on-fire", "harm", "loses integrity every turn until the fire is put out"],
  ["immobilised", "harm", "cannot move until repaired"],
  ["crippled", "harm", "is much slower until repaired"],
  ["impaired", "harm", "is slower until repaired"],
  ["stalled", "harm", "cannot move this turn"],
  ["turret-locked", "harm", "cannot turn its turret until repaired"],
  ["gun-jammed", "harm", "a gun cannot fire until the jam is cleared"],
  ["gun-disabled", "harm", "a gun cannot fire until repaired"],
  ["gun-blinded", "harm", "a gun shoots worse, without its targeting systems"],
  ["gun-lost", "harm", "a gun is gone for good"],
  ["evading", "plain", "is harder to hit, and shoots worse"],
  ["hatch-open", "plain", "its commander can be shot at"],
  ["vox", "plain", "friends nearby are its commander's followers"],
  ["hidden", "plain", "the enemy cannot see it or target it"],
  ["overwatch", "plain", "may fire at a charger, or at an enemy that stops nearby"],
  ["engaged", null, "in melee: it takes no orders, and cannot shoot or be shot at"],
  ["terror-tested", null, "has faced Terror, which now causes it only Fear"],
].map(([name, tone, means]) => [name, { tone, means }]));

function statesOf(unit) {
  const faults = Object.values(unit.vehicle?.guns ?? {}).flatMap((gun) => gun.faults.map((fault) => `gun-${fault}`));
  return [...new Set([...unit.conditions, ...faults])];
}

const companionsOf = (board, unit) => board.units.filter((other) => other.joined === unit.name && other.fate === "fighting");

/** Drawn facing along the x axis; the caller turns it. */
function drawFigure(unit, companions) {
  const r = unit.radius;
  const nose = svg("path", { class: "nose", d: `M${r + 0.5} 0L${r * 0.97} -0.36V0.36z` });
  if (unit.vehicle) return [svg("circle", { class: "footprint", r }), drawVehicle(unit), nose];
  const spread = Math.max(0, r - 0.5) / Math.sqrt(unit.full_models);
  const models = unit.wounds_left.map((wounds, n) => {
    const out = unit.full_models === 1 ? 0 : spread * Math.sqrt(n + 0.5);
    const turn = n * Math.PI * (3 - Math.sqrt(5));
    const size = unit.full_models === 1 ? r * 0.82 : Math.min(0.38, spread * 0.85 + 0.05);
    return svg("circle", { class: wounds ? "model" : "fallen", cx: out * Math.cos(turn), cy: -out * Math.sin(turn), r: wounds ? size : size / 2 });
  });
  const leaders = companions.map((_, n) => svg("circle", { class: "model leader", cy: (n - (companions.length - 1) / 2) * 0.8, r: 0.42 }));
  const tested = unit.conditions.includes("terror-tested") && svg("path", { class: "faced-terror", d: `M${-r - 0.45} 0l0.45 0.4l0.45 -0.4l-0.45 -0.4z` });
  return [svg("circle", { class: "footprint", r }), models, leaders, nose, tested];
}

function drawVehicle(unit) {
  const r = unit.radius;
  const plate = (name, x, y, w, h) => svg("rect", { class: name, x: x * r, y: y * r, width: w * r, height: h * r, rx: 0.08 * r });
  const turret = [plate("barrel", 0, -0.07, 1.05, 0.14), svg("circle", { class: "model turret", r: 0.32 * r })];
  return [
    plate("barrel", -0.78, -0.6, 1.56, 0.28),
    plate("barrel", -0.78, 0.32, 1.56, 0.28),
    plate("model", -0.68, -0.42, 1.36, 0.84),
    svg("g", { transform: `rotate(${-unit.vehicle.turret})` }, turret),
  ];
}

function strengthOf(unit) {
  if (unit.vehicle) return `${unit.vehicle.integrity}/${unit.vehicle.full_integrity}`;
  if (unit.full_models > 1) return `×${unit.models}`;
  return unit.characteristics.wounds > 1 ? `♥${unit.wounds_left[0]}` : "";
}
