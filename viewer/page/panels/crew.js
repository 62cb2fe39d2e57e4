// A vehicle's crew: who acts, what each has left, and what each gun covers.

const ROLES = ["driver", "commander", "gunner", "loader"];
const SHELLS = new Map([["he", "high-explosive"], ["ap", "armour-piercing"], ["hei", "incendiary"]]);
const ARCS = { commander: "all round", gunner: "turret arc", loader: "front arc" };

function drawCrew(vehicle, acting) {
  const drawStation = (role) => {
    const [station, gun, alive] = [lookUp(vehicle.stations, role), lookUp(vehicle.guns, role), vehicle.crew.includes(role)];
    const left = station && `${["No action", "A half action", "A full action"][station.halves]} left, and ${station.reaction ? "a" : "no"} reaction`;
    const facts = [station?.aim && `aim ${signed(station.aim)}`, station?.knows_range && "range known", station?.inspired && "inspired"];
    return html(
      "li",
      { class: [role, role === acting && "acting", !alive && "dead"].filter(Boolean).join(" "), "aria-current": role === acting && "true" },
      html("b", {}, titled(role)),
      !alive ? html("span", {}, "dead") : station && html("span", { class: "halves", role: "img", "aria-label": left, title: left }, "●".repeat(clamp(station.halves, 0, 2)).padEnd(2, "○"), station.reaction ? " ↯" : ""),
      gun && html("span", { class: "gun" }, titled(gun.weapon), station?.range ? ` ${station.range}"` : "", html("span", { class: "wide" }, `, ${ARCS[role]}`)),
      gun?.faults.length > 0 && html("span", { class: "worse" }, gun.faults.join(", ")),
      alive && facts.some(Boolean) && html("span", { class: "better" }, facts.filter(Boolean).join(", ")),
    );
  };
  return html("div", { class: "crew" }, html("ul", { "aria-label": "The crew" }, ROLES.map(drawStation)), vehicle.guns.gunner && html("p", { class: "shell" }, shellOf(vehicle)));
}

function shellOf({ shell, loading, next_shell: next, guns }) {
  const toGo = `${loading} ${loading === 1 ? "turn" : "turns"} to go`;
  const now = loading ? (shell ? `being unloaded, ${toGo}` : `loading ${SHELLS.get(next) ?? "a shell"}, ${toGo}`) : shell ? `${SHELLS.get(shell)} loaded` : "empty";
  return `Cannon: ${now}. ${guns.gunner.rounds} spare.`;
}

/** TANK-5: the hull gun covers the front, the cannon the quarter round its turret, and the commander's gun all round. */
function drawArcs(tank, acting, lens) {
  const [x, y] = lens.point(tank.at);
  return Object.entries(tank.vehicle.stations ?? {}).filter(([, station]) => station.range > 0).map(([role, { range }]) => {
    const r = Math.min(tank.radius + range, 2 * Math.max(...lens.size));
    const name = `arc ${role} ${role === acting ? "acting" : ""}`;
    if (role === "commander") return svg("circle", { class: name, cx: x, cy: y, r });
    const turn = lens.angle(tank.facing + (role === "gunner" ? tank.vehicle.turret : 0));
    const edge = r * Math.SQRT1_2;
    return svg("path", { class: name, d: `M0 0L${edge} ${-edge}A${r} ${r} 0 0 1 ${edge} ${edge}z`, transform: `translate(${x} ${y}) rotate(${turn})` });
  });
}
