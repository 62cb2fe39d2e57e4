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

function drawSite(site, board, lens) {
  const [width, depth] = site.size.map(Math.abs);
  const box = (rx, w = width, h = depth) => svg("rect", { class: "plot", x: -w / 2, y: -h / 2, width: w, height: h, rx });
  const name = (words, y = depth / 2 + 0.65 * lens.text) => svg("text", { class: "site-name", y, "font-size": 0.6 * lens.text }, words);
  const dotted = (each, draw) => scatter(width, depth, each).map(draw);
  const unequal = board.sites.some((other) => other.kind === site.kind && other.worth !== site.worth);
  const drawings = new Map(Object.entries({
    wood: () => [box(0.9), dotted(2, ([cx, cy]) => svg("circle", { class: "detail", cx, cy, r: 0.62 })), name(site.name)],
    ruin: () => [box(0.1), dotted(3.5, ([x, y], n) => svg("path", { class: "detail", d: `M${x - 0.4} ${y + 0.4}v-0.8h${n % 2 ? 0.9 : 0.4}` })), name(site.name)],
    rock: () => [box(0.6), dotted(5, ([x, y]) => svg("path", { class: "detail", d: `M${x - 0.5} ${y + 0.3}l0.4 -0.6l0.6 0.6` })), name(site.name)],
    building: () => [box(0.1), drawDoor(site, lens), name(site.name + (site.door === "sealed" ? " (sealed)" : ""))],
    minefield: () => [box(0.2), dotted(2, ([cx, cy]) => svg("circle", { class: "detail", cx, cy, r: 0.16 })), name(`${site.owner}'s mines`)],
    crate: () => [
      box(0.1, Math.max(width, 1), Math.max(depth, 1)),
      svg("text", { class: "mark", y: 0.28, "font-size": 0.8 }, site.prize == null ? "?" : site.prize ? "★" : "–"),
      name(site.name),
    ],
    objective: () => [
      svg("circle", { class: "reach", r: board.ranges.objective }),
      svg("circle", { class: "foot", r: 0.45 }),
      svg("path", { class: "flag", d: "M0 0v-1.5l1 0.35l-1 0.35" }),
      name(unequal ? `${site.name} (${site.worth})` : site.name, 0.5 + 0.6 * lens.text),
    ],
  }));
  const [x, y] = lens.point(site.at);
  const drawing = drawings.get(site.kind) ?? (() => [box(0), name(site.name)]);
  return svg("g", { class: `site ${site.kind}`, "data-name": site.name, transform: `translate(${x} ${y})` }, drawing());
}

function drawDoor(site, lens) {
  const angle = lens.angle(site.door_facing ?? 0);
  const out = site.size[Math.abs(angle) % 180 === 0 ? 0 : 1] / 2;
  return svg("rect", { class: `door ${site.door}`, x: out - 0.25, y: -0.7, width: 0.5, height: 1.4, transform: `rotate(${angle})` });
}
