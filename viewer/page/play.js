// Playing against the server's opponent.

const playback = new Playback(showPanel);
let game = null;
let orders = null;
let waiting = false;
let trouble = "";

/** Send a request that answers with the game, and show what has happened since. */
async function update(route, body) {
  waiting = true;
  trouble = "";
  showPanel();
  let advance = () => showPanel();
  try {
    let next = await ask(route, body).catch((error) => (error.status === 409 ? ask("game") : Promise.reject(error)));
    let told = await ask("story");
    while (told.ticket !== next.ticket) [next, told] = [await ask("game"), await ask("story")];
    const resumed = !game && (next.view.turn > 1 || next.view.phase !== "initiative");
    if (next.id === game?.id) playback.extend(told.story);
    else playback.begin(told.story, next.view.side);
    game = next;
    advance = () => (resumed ? playback.jump(Infinity) : playback.run());
  } catch (error) {
    trouble = error.message;
  }
  waiting = false;
  advance();
}

function showPanel() {
  fillPanel();
  document.dispatchEvent(new Event("panel"));
}

function fillPanel() {
  const panel = byId("orders");
  const warning = trouble && html("p", { id: "trouble", role: "alert" }, trouble);
  orders = null;
  panel.scrollTop = 0;
  if (playback.table) Orders.clear(playback.table);
  if (waiting || !game) return fill(panel, warning || html("p", { class: "note" }, "Waiting for the opponent…"));
  if (!playback.atEnd) {
    const skip = html("button", { id: "skip", click: () => playback.jump(Infinity) }, html("kbd", {}, "S"), "Skip to your move");
    return fill(panel, warning, skip);
  }
  if (game.view.over) return fill(panel, warning, describeResult(game.view));
  orders = new Orders(playback.table, game.orders, (order) => update("action", { index: order.index, ticket: game.ticket }));
  orders.mark();
  const hint = html("button", { id: "hint", click: showHint }, html("kbd", {}, "H"), "Hint");
  const advice = html("p", { id: "advice", "aria-live": "polite" });
  return fill(
    panel,
    warning,
    html("div", { class: "question" }, hint, html("h2", { id: "prompt", class: game.view.side }, game.prompt), advice),
    orders.panel(),
  );
}

function describeResult({ winner, side, scores }) {
  const verdict = !winner ? "A draw" : winner === side ? "You won" : "You lost";
  const link = (file, words) => html("a", { class: "button", href: `api/${file}`, download: `dreadfield-${file}` }, words);
  return [
    html("h2", { id: "result" }, `${verdict}: red ${scores.red}, blue ${scores.blue}`),
    html("div", { class: "row" }, link("replay.json", "Save the replay"), link("replay.html", "Save it as a web page")),
  ];
}

async function showHint() {
  const advice = byId("advice");
  advice.textContent = "Thinking…";
  const hint = await ask("hint").catch((error) => void (advice.textContent = error.message));
  if (!hint || !advice.isConnected) return;
  if (hint.ticket !== game.ticket) return void update("game");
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
  const dialog = html(
    "dialog",
    { close: () => dialog.remove() },
    html("h2", {}, "New game"),
    select("scenario", choices.scenarios, game.view.scenario),
    select("opponent", choices.opponents, game.opponent),
    select("side", ["red", "blue"], game.view.side),
    html("p", { class: "note" }, "It replaces the present game. An unfinished one is backed up beside its file."),
    html("div", { class: "row" }, html("button", { id: "start", click: start }, "Start"), html("button", { click: () => dialog.close() }, "Cancel")),
  );
  document.body.append(dialog);
  dialog.showModal();
}

function moveFocus(by) {
  const buttons = [...byId("orders").querySelectorAll(".order, summary")].filter((each) => each.checkVisibility());
  const place = buttons.indexOf(document.activeElement);
  buttons.at(place < 0 && by < 0 ? -1 : (place + by) % buttons.length).focus();
}

onKey((key, repeated) => {
  if (key === "s") playback.jump(Infinity);
  else if (!orders) return false;
  else if (key === "h") showHint();
  else if (key === "Escape") byId("popup").hidden = true;
  else if (key === "ArrowDown" || key === "ArrowUp") moveFocus(key === "ArrowDown" ? 1 : -1);
  else if (/^[1-9]$/.test(key) && !repeated && orders.numbered[key - 1]) orders.give(orders.numbered[key - 1]);
  else return false;
  return true;
});
byId("table").addEventListener("click", (click) => orders?.offerAt(click));
fill(byId("menu"), html("button", { id: "new-game", click: offerNewGame }, "New game"));
document.body.classList.add("playing");
update("game");
