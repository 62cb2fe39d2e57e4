// The ground and what stands on it. `lens` turns table inches into drawing coordinates.

function drawGround(lens) {
  const [width, depth] = lens.size;
  const lines = [];
  for (let x = 6; x < width; x += 6) lines.push(`M${x} 0V${depth}`);
  for (let y = 6; y < depth; y += 6) lines.push(`M0 ${y}H${width}`);
  const edge = (side, y) => svg("path", { class: `edge ${side}`, d: `M0 ${lens.point([0, y])[1]}h${width}` });
  return [svg("rect", { class: "ground", width, height: depth }), svg("path", { class: "grid", d: lines.join("") }), edge("red", 0), edge("blue", depth)];
}

/** Points that dot a rectangle evenly, but not in rows. */
function scatter(width, depth, each) {
  const count = Math.min(60, Math.max(2, Math.round((width * depth) / each)));
  const spread = (share, span) => (share - 0.5) * Math.max(0, span - 1.4);
  return Array.from({ length: count }, (_, n) => [spread((0.3 + n * 0.7549) % 1, width), spread((0.6 + n * 0.5698) % 1, depth)]);
}

const SITE_KINDS = new Map(Object.entries({
  objective: "Scores at the end of a turn, for the side with more unbroken models in its ring.",
  wood: "Soft cover, and slow going. Units can see into it and out of it, but not through it.",
  ruin: "Hard cover, and slow going. It does not block sight.",
  rock: "Nothing can cross it or see through it.",
  building: "Blocks sight. One unit may go in by the door, and is then hidden and in hard cover.",
  crate: "Holds a prize (★) or nothing (–). A unit beside it may spend its order to open it.",
  minefield: "A unit that enters it stops, and may be hurt. Only its owner sees it until it is found.",
}));

function siteName(site, board) {
  if (site.kind === "minefield") return `${site.owner}'s mines`;
  const unequal = board.sites.some((other) => other.kind === site.kind && other.worth !== site.worth);
  return site.name + (site.door === "sealed" ? " (sealed)" : unequal ? ` (${site.worth})` : "");
}

function drawSite(site, board, lens) {
  const [width, depth] = site.size.map(Math.abs);
  const box = (rx, w = width, h = depth) => svg("rect", { class: "plot", x: -w / 2, y: -h / 2, width: w, height: h, rx });
  const dotted = (each, draw) => scatter(width, depth, each).map(draw);
  const drawings = new Map(Object.entries({
    wood: () => [box(0.9), dotted(2, ([cx, cy]) => svg("circle", { class: "detail", cx, cy, r: 0.62 }))],
    ruin: () => [box(0.1), dotted(3.5, ([x, y], n) => svg("path", { class: "detail", d: `M${x - 0.4} ${y + 0.4}v-0.8h${n % 2 ? 0.9 : 0.4}` }))],
    rock: () => [box(0.6), dotted(5, ([x, y]) => svg("path", { class: "detail", d: `M${x - 0.5} ${y + 0.3}l0.4 -0.6l0.6 0.6` }))],
    building: () => [box(0.1), drawDoor(site, lens)],
    minefield: () => [box(0.2), dotted(2, ([cx, cy]) => svg("circle", { class: "detail", cx, cy, r: 0.16 }))],
    crate: () => [
      box(0.1, Math.max(width, 1.15 * lens.font), Math.max(depth, 1.15 * lens.font)),
      drawWords("mark", site.prize == null ? "?" : site.prize ? "★" : "–", [0, 0], lens.font, lens),
    ],
    objective: () => [
      svg("circle", { class: "reach", r: board.ranges.objective }),
      svg("circle", { class: "foot", r: 0.45 }),
      svg("path", { class: "flag", d: "M0 0v-1.5l1 0.35l-1 0.35" }),
    ],
  }));
  const [x, y] = lens.point(site.at);
  const drawing = drawings.get(site.kind) ?? (() => box(0));
  return svg("g", { class: `site ${site.kind}`, "data-name": site.name, transform: `translate(${x} ${y})` }, drawing());
}

function drawDoor(site, lens) {
  const angle = lens.angle(site.door_facing ?? 0);
  const out = site.size[Math.abs(angle) % 180 === 0 ? 0 : 1] / 2;
  return svg("rect", { class: `door ${site.door}`, x: out - 0.25, y: -0.7, width: 0.5, height: 1.4, transform: `rotate(${angle})` });
}
