// The writing on the table, each piece put where it covers nothing.

const ruler = document.createElement("canvas").getContext("2d");

function widthOf(words, size, weight = 700) {
  ruler.font = `${weight} 100px system-ui, sans-serif`;
  return (ruler.measureText(words).width * size) / 100;
}

/** Centred on a point. It is set in pixels and scaled down, since browsers measure type an inch high badly. */
function drawWords(name, words, [x, y], size, lens) {
  return svg("text", { class: name, "font-size": size / lens.pixel, transform: `translate(${x} ${y + 0.35 * size}) scale(${lens.pixel})` }, words);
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

/** What is written beside a unit, in rows of pieces: its name, its characters, and a badge for each state. */
function labelOf(unit, companions, board, lens, isCrowded) {
  const piece = (name, words, size, weight, padding = 0) => ({ name, words, size, width: widthOf(words, size, weight) + padding * size });
  const named = (member) => `${member.general ? "★" : ""}${shortName(member, board)}`;
  const held = new Set([unit, ...companions].flatMap(statesOf));
  const states = [...STATES].filter(([name, { tone }]) => tone && held.has(name)).map(([name, { tone }]) => [tone, name === "broken" ? "BROKEN" : titled(name)]);
  const gained = [...new Set([unit, ...companions].flatMap((member) => member.gained ?? []))].map((name) => ["gained", titled(name)]);
  const rows = [[piece("name", `${named(unit)} ${strengthOf(unit)}`.trim(), lens.font, 600)]];
  // With little room, characters and borrowed traits are only marked. The card, or a closer zoom, names them.
  if (isCrowded && companions.length) rows[0].push(piece("companion", companions.some(({ general }) => general) ? "+★" : `+${companions.length}`, lens.font, 400, 0.4));
  if (isCrowded && gained.length) rows[0].push(piece("badge gained", "✦", lens.smallFont, 400, 0.5));
  if (!isCrowded) rows.push(...companions.map((member) => [piece("companion", `+ ${named(member)}`, lens.smallFont, 400)]));
  const widest = Math.max(rowWidth(rows[0]), 9 * lens.smallFont);
  [...states, ...(isCrowded ? [] : gained)].forEach(([tone, words], n) => {
    const badge = piece(`badge ${tone}`, words, lens.smallFont, 400, 0.7);
    if (n > 0 && rowWidth([...rows.at(-1), badge]) <= widest) rows.at(-1).push(badge);
    else rows.push([badge]);
  });
  return rows;
}

const rowWidth = (row) => row.reduce((sum, { width }) => sum + width, 0);

/** The label of each of some units, by name: in full if they would then leave most of the view clear. */
function labelsOf(units, board, lens) {
  const labelled = (isCrowded) => new Map(units.map((unit) => [unit.name, labelOf(unit, companionsOf(board, unit), board, lens, isCrowded)]));
  const labels = labelled(false);
  const area = [...labels.values()].reduce((sum, rows) => sum + Math.max(...rows.map(rowWidth)) * rows.length * 1.2 * lens.font, 0);
  return area > 0.2 * lens.window.width * lens.window.height ? labelled(true) : labels;
}

function overlapOf(a, b) {
  const shared = (axis, span) => Math.max(0, Math.min(a[axis] + a[span] / 2, b[axis] + b[span] / 2) - Math.max(a[axis] - a[span] / 2, b[axis] - b[span] / 2));
  return shared("x", "width") * shared("y", "height");
}

/** How badly a box sticks out of view or lies over things. Even to touch what must stay `legible` costs more than a long tether. */
function clutterOf(box, taken, lens) {
  const area = box.width * box.height;
  const dearly = (share) => (share > 1e-6 ? 2 + 40 * share : 0);
  const costOf = (other) => (other.legible ? dearly(overlapOf(box, other) / area) : (2 * overlapOf(box, other)) / area);
  return taken.reduce((sum, other) => sum + costOf(other), 3 * dearly(1 - overlapOf(box, lens.window) / area));
}

/** The offset of the clearest place for a label round a unit, the nearer the better; `taken` gains it. */
function roomForLabel([x, y], radius, width, height, taken, lens) {
  let best = { cost: Infinity };
  for (let ring = 0; ring < 12 && best.cost > 0.07 * ring; ring++) {
    const out = radius + 0.3 + (2 + 10 * ring) * lens.pixel;
    const [across, down] = [out + width / 2, out + height / 2];
    const aslant = [1, -1].flatMap((up) => [1, -1].flatMap((way) => [[way * width / 4, up * down], [way * width / 2, up * down], [way * (across - 0.3 * out), up * (down - 0.3 * out)], [way * across, up * height / 2]]));
    [[0, down], [0, -down], [across, 0], [-across, 0], ...aslant].forEach(([dx, dy], n) => {
      const box = { x: x + dx, y: y + dy, width, height, legible: true };
      const cost = clutterOf(box, taken, lens) + 0.07 * ring + 0.001 * n;
      if (cost < best.cost) best = { box, cost };
    });
  }
  taken.push(best.box);
  return [best.box.x - x, best.box.y - y];
}

function drawLabel(rows, centre, radius, taken, lens) {
  const pitch = 1.2 * lens.font;
  const [width, height] = [Math.max(...rows.map(rowWidth)) + 3 * lens.pixel, rows.length * pitch];
  const [x, y] = roomForLabel(centre, radius, width, height, taken, lens);
  const corner = [clamp(0, x - width / 2, x + width / 2), clamp(0, y - height / 2, y + height / 2)];
  const tether = svg("path", { class: "tether", d: `M${stepToward([0, 0], corner, radius)}L${corner}` });
  const written = rows.map((row, n) => {
    const middle = y + (n - (rows.length - 1) / 2) * pitch;
    return row.map(({ name, words, size, width }, place) => {
      const left = x - rowWidth(row) / 2 + rowWidth(row.slice(0, place));
      const box = { class: name, x: left + lens.pixel, y: middle - 0.56 * size, width: width - 2 * lens.pixel, height: 1.14 * size, rx: size / 4 };
      return [name.startsWith("badge") && svg("rect", box), drawWords(`label ${name}`, words, [left + width / 2, middle], size, lens)];
    });
  });
  return [tether, svg("rect", { class: "handle", x: x - width / 2, y: y - height / 2, width, height }), written];
}

/** Under the place, over it or on it. With no room it is left out, and a tap or a closer zoom tells it. */
function drawSiteName(site, board, taken, lens) {
  const words = siteName(site, board);
  const [[x, y], size] = [lens.point(site.at), lens.smallFont];
  const [width, height] = [widthOf(words, size, 400), 1.1 * size];
  const down = Math.max(0.75 * lens.font, site.kind === "objective" ? 0 : Math.abs(site.size[1]) / 2) + 0.55 * height;
  const boxes = [down, -down - (site.kind === "objective" ? 1 : 0), ...(["objective", "crate"].includes(site.kind) ? [] : [0])].map((dy) => ({ x, y: y + dy, width, height, legible: true }));
  const box = boxes.find((each) => clutterOf(each, taken, lens) < 0.1);
  if (box) taken.push(box);
  return box && drawWords("site-name", words, [x, box.y], size, lens);
}
