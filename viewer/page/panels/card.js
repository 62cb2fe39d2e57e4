// The card of a unit or a place. Pointing gives a glance at it, clear of the table; a click, a tap or a key holds it open.

const CHARACTERISTICS = new Map(Object.entries({
  move: "Move", weapon_skill: "Weapon Skill", ballistic_skill: "Ballistic Skill", leadership: "Leadership",
  strength: "Strength", toughness: "Toughness", wounds: "Wounds", armour: "Armour",
  initiative: "Initiative", attacks: "Attacks", action_points: "Action points", points: "Points each",
}));
const OF_A_VEHICLE = ["move", "leadership", "initiative", "points"];

class Card {
  constructor(table) {
    Object.assign(this, { table, briefing: null, held: null });
    byId("card").hidden = true;
  }

  glance(name) {
    if (this.held) return;
    byId("card").hidden = !name;
    if (name) this.show({ name });
  }

  open(name, x, y, isSite = false) {
    const box = this.table.figures.get(name)?.querySelector(".body")?.getBoundingClientRect();
    const stage = byId("stage").getBoundingClientRect();
    this.opener = this.held ? this.opener : document.activeElement;
    this.show((this.held = { name, isSite, x: x ?? box?.right ?? stage.left, y: y ?? box?.top ?? stage.top }));
    byId("card").scrollTop = 0;
    byId("card").focus({ preventScroll: true });
  }

  /** That of the unit being asked, and then of each of the others. */
  openNext() {
    const names = this.table.board.units.filter((unit) => unit.fate === "fighting").map(({ name }) => name);
    if (names.length) this.open((!this.held && this.table.orders?.asked?.name) || names[(names.indexOf(this.held?.name) + 1) % names.length]);
  }

  /** True if it was held open. */
  close() {
    const wasOpen = Boolean(this.held);
    if (byId("card").contains(document.activeElement)) this.opener?.focus({ preventScroll: true });
    this.held = null;
    byId("card").hidden = true;
    return wasOpen;
  }

  refresh() {
    if (this.held) this.show(this.held);
    else byId("card").hidden = true;
  }

  show({ name, isSite, x = 0, y = 0 }) {
    const { board, orders } = this.table;
    const subject = (isSite ? board.sites : board.units).find((each) => each.name === name);
    if (!subject) return this.close();
    const offered = this.held && orders?.aimedAt(name).map((order) => orders.fullButton(order));
    const popup = offered?.length > 0 && html("div", { id: "popup", class: "orders" }, offered);
    const close = this.held && html("button", { class: "close", "aria-label": "Close", click: () => this.close() }, "×");
    const others = isSite ? [] : companionsOf(board, subject).map((member) => describeUnit(member, this.briefing));
    const card = fill(byId("card"), close, isSite ? describeSite(subject, popup) : describeUnit(subject, this.briefing, popup), others);
    card.hidden = false;
    card.classList.toggle("held", Boolean(this.held));
    const { right } = byId("stage").getBoundingClientRect();
    card.style.setProperty("--x", `${Math.max(4, x + 20 + card.offsetWidth < right ? x + 20 : x - 20 - card.offsetWidth)}px`);
    card.style.setProperty("--y", `${Math.max(4, Math.min(y - 40, innerHeight - card.offsetHeight - 4))}px`);
  }
}

const lookUp = (table, name) => (table && Object.hasOwn(table, name) ? table[name] : undefined);
const entry = (name, words) => html("li", {}, html("b", {}, titled(name)), words ? ` ${words}` : "");
const listing = (title, entries) => entries.length > 0 && [html("h4", {}, title), html("ul", {}, entries)];

function describeSite(site, popup) {
  const facts = [SITE_KINDS.get(site.kind), site.worth != null && `It is worth ${site.worth} a turn.`, site.door && `Its door is ${site.door}.`, site.looted && "It has been opened."];
  return [html("h3", {}, titled(site.name)), html("p", {}, facts.filter(Boolean).join(" ")), popup];
}

/** A number as it is now, and beside it that of the profile if it differs. */
function drawNumber(kind, key) {
  const [printed, change] = [kind.characteristics[key], lookUp(kind.changes, key)];
  if (!change) return `${printed}`;
  return [html("b", { class: change > 0 ? "better" : "worse" }, `${Math.max(0, Math.round(100 * (printed + change)) / 100)}`), " ", html("s", {}, `${printed}`)];
}

function otherChanges(kind, shown) {
  const others = Object.entries(kind.changes ?? {}).filter(([key]) => !shown.includes(key));
  return others.map(([key, by], n) => [n > 0 && ", ", html("b", { class: by > 0 ? "better" : "worse" }, signed(by)), ` ${key.replaceAll("_", " ")}`]);
}

/** A member's line names only what sets it apart from the squad's ordinary models. */
function describeMember(member, unit) {
  const differs = ([key]) => member.characteristics[key] !== unit.characteristics[key] || lookUp(member.changes, key) !== lookUp(unit.changes, key);
  const facts = [
    ...member.weapons.map(titled),
    ...[...CHARACTERISTICS].filter(([key]) => key in member.characteristics).filter(differs).map(([key, name]) => [`${name} `, drawNumber(member, key)]),
    ...member.traits.map(titled),
    member.ward !== unit.ward && (member.ward ? `Ward ${member.ward}+` : "No ward"),
  ];
  return html("li", {}, html("b", {}, `${titled(member.name)} ${member.models ? `×${member.models}` : "(lost)"}`), facts.filter(Boolean).map((fact, n) => [n ? ", " : " ", fact]));
}

function describeUnit(unit, briefing, popup) {
  const { vehicle, characteristics, house_rules: own = {} } = unit;
  const powers = unit.powers ?? [];
  const shown = [...CHARACTERISTICS.keys()].filter((key) => key in characteristics && (!vehicle || OF_A_VEHICLE.includes(key)));
  const usesOf = (name) => (lookUp(unit.uses_left, name) == null ? "" : ` Uses left: ${unit.uses_left[name]}.`);
  const traits = [...new Set([...unit.traits, ...Object.keys(own)])].filter((name) => !STATES.has(name) && !powers.includes(name));
  const describeTrait = (name) => entry(name, `${unit.gained?.includes(name) ? "(for now) " : ""}${lookUp(own, name) ?? lookUp(briefing?.traits, name) ?? ""}${usesOf(name)}`);
  const abilities = powers.filter((name) => !lookUp(own, name)).map((name) => lookUp(briefing?.abilities, name)?.[0] ?? titled(name));
  const about = [titled(unit.profile), unit.general && "★ general", unit.joined && `with ${unit.joined}`, unit.fate !== "fighting" && unit.fate, unit.cover && unit.cover !== "none" && `in ${unit.cover} cover`];
  const changes = otherChanges(unit, characteristics.psi_level ? shown : [...shown, "psi_roll"]);
  return [
    html("h3", { class: unit.side }, `${unit.name} ${strengthOf(unit)}`),
    html("p", { class: "about" }, about.filter(Boolean).join(" · ")),
    html("ul", { class: "states" }, statesOf(unit).map((name) => html("li", {}, drawBadge(name), ` ${STATES.get(name)?.means ?? ""}`))),
    html("dl", {}, shown.map((key) => html("div", {}, html("dt", {}, CHARACTERISTICS.get(key)), html("dd", {}, drawNumber(unit, key))))),
    changes.length > 0 && html("p", {}, "Just now: ", changes),
    vehicle && html("p", {}, `Armour ${vehicle.armour[0]} in front, ${vehicle.armour[1]} at the sides and ${vehicle.armour[2]} behind.`),
    unit.ward && html("p", {}, html("b", {}, `Ward ${unit.ward}+`), ` cancels each wound on a roll of ${unit.ward} or more.`),
    popup,
    vehicle && drawCrew(vehicle),
    listing("Weapons", unit.weapons.map((name) => entry(name, lookUp(briefing?.weapons, name)))),
    listing("Members", (unit.members ?? []).map((member) => describeMember(member, unit))),
    listing("Options", unit.options?.length ? [html("li", {}, unit.options.map(titled).join(", "))] : []),
    listing("Traits", traits.map(describeTrait)),
    listing(`Powers: level ${characteristics.psi_level}, re-rolls left ${unit.rerolls}`, [
      ...powers.filter((name) => lookUp(own, name)).map((name) => entry(name, own[name])),
      ...(abilities.length ? [html("li", {}, abilities.join(", "))] : []),
    ]),
  ];
}

const drawBadge = (name) => html("b", { class: `badge ${STATES.get(name)?.tone ?? "plain"}` }, titled(name));
