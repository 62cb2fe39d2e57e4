// Playing against the server's opponent.

const MOVED_ON = "The game has moved on in another tab. This is how it stands now.";
const playback = new Playback(showPanel);
let game = null;
let orders = null;
let waiting = false;
let trouble = "";

/** Send a request that answers with the game, and show what has happened since. */
async function update(route, body, news = "") {
  if (waiting) return;
  waiting = true;
  trouble = news;
  showPanel();
  let advance = () => showPanel();
  const refused = (error) => {
    if (error.status !== 409) throw error;
    trouble = `Your order was not given. ${MOVED_ON}`;
    return ask("game");
  };
  try {
    let next = await ask(route, body).catch(refused);
    let told = await ask("story");
    while (told.ticket !== next.ticket) [next, told] = [await ask("game"), await ask("story")];
    const goesOn = next.id === game?.id;
    const rewritten = route === "cancel" || trouble;
    const resumed = !game && (next.view.turn > 1 || next.view.phase !== "initiative");
    if (rewritten) fill(byId("log"));
    if (goesOn) playback.extend(told.story);
    else playback.begin(told.story, next.view.side);
    game = next;
    advance = () => (rewritten ? playback.jump(Infinity) : needsBriefing() ? playback.jump(0) : resumed ? playback.jump(Infinity) : playback.run());
  } catch (error) {
    trouble = error.message;
  }
  waiting = false;
  advance();
}

/** A lesson or a second try has its own introduction. */
const needsBriefing = () => location.pathname === "/" && game.view.turn === 1 && localStorage.getItem("briefed") !== game.id;

function showPanel() {
  fillPanel();
  playback.table?.offer(orders);
  byId("planned").hidden = true;
  document.body.classList.toggle("asking", Boolean(game && playback.atEnd));
  document.dispatchEvent(new Event("panel"));
}

function fillPanel() {
  const panel = byId("orders");
  const warning = trouble && html("p", { id: "trouble", role: "alert" }, trouble);
  orders = null;
  panel.scrollTop = 0;
  if (waiting || !game) return fill(panel, warning || html("p", { class: "note" }, "Waiting for the opponent…"));
  if (needsBriefing() && playback.at === 0) return fill(panel, warning, brief());
  if (needsBriefing()) localStorage.setItem("briefed", game.id);
  if (!playback.atEnd) {
    const skip = html("button", { id: "skip", click: () => playback.jump(Infinity) }, html("kbd", {}, "S"), "Skip to your move");
    return fill(panel, warning, skip);
  }
  if (game.view.over) return fill(panel, warning, describeResult(game.view));
  orders = new Orders(playback.table, game.orders, (order) => update("action", { index: order.index, ticket: game.ticket }), game.crewman);
  const hint = html("button", { id: "hint", click: showHint }, html("kbd", {}, "H"), "Hint");
  const cancel = game.can_cancel && html("button", { id: "cancel", click: () => update("cancel", { ticket: game.ticket }) }, html("kbd", {}, "Esc"), "Cancel");
  const advice = html("p", { id: "advice", "aria-live": "polite" });
  return fill(
    panel,
    html("div", { class: "question" }, warning, hint, cancel, html("h2", { id: "prompt", class: game.view.side }, game.prompt), advice),
    game.situation.length > 0 && html("p", { id: "situation", class: "note" }, game.situation.join(" ")),
    orders.panel(game.missing),
  );
}

function brief() {
  const begin = html("button", { id: "skip", class: "primary", click: () => playback.run() }, "Begin");
  return [
    html("div", { class: "question" }, begin, html("h2", { class: game.view.side }, `${playback.story.scenario}: you are ${game.view.side}, at the bottom`)),
    html("div", { id: "briefing", class: "reading" }, drawBriefing(playback.story), drawLegend(playback.story.start)),
  ];
}

function describeResult({ winner, side, scores }) {
  const verdict = !winner ? "A draw" : winner === side ? "You won" : "You lost";
  const link = (file, words) => html("a", { class: "button", href: `api/${file}`, download: `dreadfield-${file}` }, words);
  return [
    html("h2", { id: "result" }, `${verdict}: red ${scores.red}, blue ${scores.blue}`),
    explainResult(playback.now),
    html("div", { class: "row" }, link("replay.json", "Save the replay"), link("replay.html", "Save it as a web page")),
  ];
}

async function showHint() {
  const advice = byId("advice");
  advice.textContent = "Thinking…";
  const hint = await ask("hint").catch((error) => void (advice.textContent = error.message));
  if (!hint || !advice.isConnected) return;
  if (hint.ticket !== game.ticket) return void update("game", null, MOVED_ON);
  const order = game.orders.find(({ index }) => index === hint.action.index);
  advice.textContent = `${titled(hint.player)}: ${order.label}. It puts your chance of winning at ${Math.round(100 * hint.win_chance)}%.`;
  const button = byId("orders").querySelector(`[data-index="${order.index}"]`);
  button.closest("details")?.setAttribute("open", "");
  button.classList.add("hinted");
  button.focus();
}

async function offerNewGame() {
  const choices = await ask("choices").catch((error) => void ((trouble = error.message), showPanel()));
  if (!choices) return;
  const select = (name, values, same) => {
    const options = values.map((value) => html("option", { value }, titled(value)));
    return html("label", {}, titled(name), html("select", { name }, html("option", { value: "" }, `As now: ${same}`), options));
  };
  const start = () => {
    const chosen = [...dialog.querySelectorAll("select")].filter(({ value }) => value).map(({ name, value }) => [name, value]);
    dialog.close();
    update("game", Object.fromEntries(chosen));
  };
  const dialog = openDialog(
    {},
    html("h2", {}, "New game"),
    select("scenario", choices.scenarios, game.view.scenario),
    select("opponent", choices.opponents, game.opponent),
    select("side", ["red", "blue"], game.view.side),
    html("p", { class: "note" }, "It replaces the present game. An unfinished one is backed up beside its file."),
    html("div", { class: "row" }, html("button", { id: "start", click: start }, "Start"), html("button", { click: () => dialog.close() }, "Cancel")),
  );
}

/** An order is replaced at once by the next, which the second half of a double click or a double tap would give. */
function guardAgainstDoubleClicks() {
  let last = { time: -Infinity, at: [0, 0] };
  const guard = (click) => {
    const now = { time: click.timeStamp, at: [click.clientX, click.clientY] };
    const isSecond = click.detail > 1 || (pointer.isFinger && click.detail > 0 && now.time - last.time < 300 && distance(now.at, last.at) < 20);
    if (isSecond && last.changedPanel && click.target.closest("#orders, #stage, #card")) return click.stopPropagation();
    last = now;
    // The click has yet to be handled.
    const before = orders;
    return setTimeout(() => (now.changedPanel = orders !== before));
  };
  addEventListener("click", guard, { capture: true });
}

async function catchUp() {
  const told = document.hidden || waiting || !game ? null : await ask("story").catch(() => null);
  if (told && told.ticket !== game.ticket) update("game", null, MOVED_ON);
}

// Among the orders the arrows move the focus, and must not reach the playback.
for (const id of ["orders", "card"]) {
  byId(id).addEventListener("keydown", (press) => {
    if (!orders || !ARROWS.has(press.key) || press.altKey || !press.target.closest(".order, summary")) return;
    press.preventDefault();
    press.stopPropagation();
    moveFocus(press.key);
  });
}
onKey((key, repeated) => {
  if (key === "s") playback.jump(Infinity);
  else if (!orders) return false;
  else if (key === "h") showHint();
  else if (key === "Escape") byId("cancel")?.click();
  else if (key === "ArrowDown" || key === "ArrowUp") moveFocus(key);
  else if (/^[1-9]$/.test(key) && !repeated && orders.numbered[key - 1]) orders.give(orders.numbered[key - 1]);
  else return false;
  return true;
});
guardAgainstDoubleClicks();
document.addEventListener("visibilitychange", catchUp);
fill(byId("menu"), html("button", { id: "new-game", click: offerNewGame }, "New game"));
document.body.classList.add("playing");
update("game");
