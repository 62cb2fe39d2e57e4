// A replay: the story is in the page. If it was saved to show one moment, it opens there and says why.

const story = JSON.parse(byId("data").textContent);
const { moment } = story;
const playback = new Playback(() => {
  if (moment?.unit) markUnit(playback.table, moment.unit);
  address.keep();
});
const address = new Address(() => ({ step: playback.at }), ({ step }) => playback.jump(step ?? (moment ? moment.event + 1 : 0)));
playback.begin(story, "red");
if (moment) {
  const again = html("button", { click: () => playback.jump(moment.event + 1) }, "Show the moment");
  const back = html("a", { class: "button", href: moment.back }, "Back to the report");
  const marked = moment.unit && html("small", {}, ` ${moment.unit} is ringed in gold.`);
  document.querySelector("header").append(html("div", { id: "moment", class: "row" }, html("p", {}, moment.note, marked), again, back));
}
if (story.reviewed_at) byId("menu").append(html("a", { id: "review", class: "button primary", href: story.reviewed_at }, "Review this game"));
address.follow();

function markUnit({ board, lens, layers }, name) {
  const member = unitOn(board, name);
  const unit = unitOn(board, member.joined) ?? member;
  const [cx, cy] = unit.at ? lens.point(unit.at) : [];
  fill(layers.marks, unit.at && svg("circle", { class: "marked", cx, cy, r: unit.radius + 0.8 }));
}
