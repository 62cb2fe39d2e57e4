// Units: their models, their labels, and the card that describes one.

const BADGES = new Map([
  ["broken", "takes no orders, and flees until it rallies"],
  ["asleep", "can be captured"],
  ["raging", "must charge, and fears nothing"],
  ["shaken", "has few action points this turn"],
  ["dazed", "takes no orders this turn"],
  ["cowed", "fights at half skill"],
  ["stunned", "knocked down for this turn"],
  ["fogged", "has few action points this turn"],
  ["burning", "will be hurt next turn"],
  ["on-fire", "loses integrity every turn"],
  ["immobilised", "cannot move"],
  ["hidden", "the enemy cannot see it"],
  ["overwatch", "will fire at whoever comes near"],
]);
const CHARACTERISTICS = [["move", "Move"], ["weapon_skill", "Melee"], ["ballistic_skill", "Shooting"], ["toughness", "Toughness"], ["armour", "Armour"], ["leadership", "Leadership"]];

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
  return [svg("circle", { class: "footprint", r }), models, leaders, nose];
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

/** On the table its colour tells the side, so "Red trooper squad 2" is "Trooper 2". */
function plainName({ name, side, profile }) {
  const byDefault = name.startsWith(`${titled(side)} ${profile}`);
  return byDefault ? titled(name.slice(side.length + 1).replace(" squad", "")) : name;
}

/** A long name is cut, keeping the words in which it differs from those that begin like it. */
function shortName(unit, board) {
  const name = plainName(unit);
  if (name.length <= 24) return name;
  const rivals = board.units.map(plainName).filter((other) => other !== name && other.startsWith(name.slice(0, 22)));
  const forks = rivals.map((other) => [...name, null].findIndex((_, n) => name[n] !== other[n]));
  if (!forks.length) return `${name.slice(0, 23)}…`;
  const wordAt = (n) => Math.max(name.lastIndexOf(" ", Math.min(n, name.length - 1) - 1) + 1, n - 8);
  const kept = (n) => n < 9 || forks.map(wordAt).some((start) => n >= start && n < start + 13);
  return name.split("").map((letter, n) => (kept(n) ? letter : "…")).join("").replace(/ ?…+/g, "…");
}

/** The lines written beside a unit, each with its class. */
function labelOf(unit, companions, board) {
  const named = (member) => `${member.general ? "★ " : ""}${shortName(member, board)}`;
  const held = new Set([unit, ...companions].flatMap((member) => member.conditions));
  const badges = [...BADGES.keys()].filter((badge) => held.has(badge)).slice(0, 2);
  return [
    ["name", `${named(unit)} ${strengthOf(unit)}`.trim()],
    ...companions.map((member) => ["companion", `with ${named(member)}`]),
    ...badges.map((badge) => [`badge ${badge}`, badge === "broken" ? "BROKEN" : titled(badge).toUpperCase()]),
  ];
}

/** The first of some places round a unit where its label covers least; `taken` gains it. */
function roomForLabel([x, y], radius, width, height, taken, lens) {
  const [across, down] = [radius + width / 2 + 0.55, radius + height / 2 + 0.45];
  const places = [[0, down], [0, -down], [across, 0], [-across, 0], ...[1, -1].flatMap((way) => [[width / 2, way * down], [-width / 2, way * down], [across, way * radius], [-across, way * radius]])];
  const boxes = places.map(([dx, dy]) => ({ x: x + dx, y: y + dy, width, height }));
  const shared = (a, b, axis, span) => Math.max(0, Math.min(a[axis] + a[span] / 2, b[axis] + b[span] / 2) - Math.max(a[axis] - a[span] / 2, b[axis] - b[span] / 2));
  const overlap = (a, b) => shared(a, b, "x", "width") * shared(a, b, "y", "height");
  const cost = (box) => taken.reduce((sum, other) => sum + overlap(box, other), 3 * (width * height - overlap(box, lens.window)));
  const best = boxes.reduce((least, box) => (cost(box) < cost(least) - 0.05 ? box : least));
  taken.push(best);
  return [best.x - x, best.y - y];
}

function drawLabel(lines, centre, radius, taken, lens) {
  const size = 0.72 * lens.text;
  const width = Math.max(...lines.map(([, words]) => words.length)) * size * 0.56;
  const [x, y] = roomForLabel(centre, radius, width, lines.length * size * 1.2, taken, lens);
  const height = lines.length * size * 1.2;
  const corner = [Math.max(x - width / 2, Math.min(x + width / 2, 0)), Math.max(y - height / 2, Math.min(y + height / 2, 0))];
  const tether = svg("path", { class: "tether", d: `M${stepToward([0, 0], corner, radius)}L${corner}` });
  const written = lines.map(([name, words], n) => {
    const middle = y + (n - (lines.length - 1) / 2) * size * 1.2;
    const text = svg("text", { class: `label ${name}`, x, y: middle + size * 0.33, "font-size": size * (name === "name" ? 1 : 0.8) }, words);
    const half = size * (0.3 * words.length + 0.3);
    const pill = name.startsWith("badge") && svg("rect", { class: name, x: x - half, y: middle - size * 0.48, width: 2 * half, height: size * 1.04, rx: size / 4 });
    return [pill, text];
  });
  return [tether, written];
}

/** A member's line names only what sets it apart from the squad's ordinary models. */
function describeMember(member, unit) {
  const differs = CHARACTERISTICS.filter(([key]) => key in member.characteristics && member.characteristics[key] !== unit.characteristics[key]);
  const facts = [
    ...member.weapons.map(titled),
    ...differs.map(([key, name]) => `${name} ${member.characteristics[key]}`),
    member.ward !== unit.ward && (member.ward ? `Ward ${member.ward}+` : "No ward"),
  ];
  const name = html("b", {}, `${titled(member.name)} ${member.models ? `×${member.models}` : "(lost)"}`);
  return html("p", {}, name, ` ${facts.filter(Boolean).join(", ")}`);
}

function describeUnit(unit) {
  const { vehicle } = unit;
  const line = (words) => words && html("p", {}, words);
  const guns = vehicle ? Object.values(vehicle.guns).map((gun) => [gun.weapon, ...gun.faults].join(": ")) : unit.weapons;
  const usesOf = (name) => (Object.hasOwn(unit.uses_left ?? {}, name) ? ` Uses left: ${unit.uses_left[name]}.` : "");
  const shown = CHARACTERISTICS.filter(([key]) => !vehicle || key === "move" || key === "leadership");
  return [
    html("h3", { class: unit.side }, `${unit.name} ${strengthOf(unit)}`),
    line([unit.profile, unit.general && "general", ...unit.traits].filter(Boolean).map(titled).join(" · ")),
    html("dl", {}, shown.map(([key, name]) => html("div", {}, html("dt", {}, name), html("dd", {}, `${unit.characteristics[key]}`)))),
    line(guns.map(titled).join(", ")),
    line(unit.ward && `Ward ${unit.ward}+`),
    line(unit.options?.length > 0 && `Options: ${unit.options.map(titled).join(", ")}`),
    (unit.members ?? []).map((member) => describeMember(member, unit)),
    line(vehicle && `Armour ${vehicle.armour.join("/")}. Crew: ${vehicle.crew.join(", ")}. Shell: ${vehicle.shell?.toUpperCase() ?? "none"}.`),
    Object.entries(unit.house_rules ?? {}).map(([name, does]) => html("p", {}, html("b", {}, titled(name)), `: ${does}${usesOf(name)}`)),
    line(unit.cover && unit.cover !== "none" && `In ${unit.cover} cover.`),
    unit.conditions.map((held) => html("p", {}, html("b", {}, titled(held)), BADGES.has(held) ? `: ${BADGES.get(held)}` : "")),
  ];
}
