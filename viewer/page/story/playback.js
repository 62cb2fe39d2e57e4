// Stepping through the beats of a story, by hand or by the clock.

class Playback {
  /** `onShow` hears of every beat shown. */
  constructor(onShow = () => {}) {
    Object.assign(this, { onShow, beats: [], at: 0, timer: null });
    const keys = new Map([
      ["ArrowLeft", () => this.jump(this.at - 1)],
      ["ArrowRight", () => this.jump(this.at + 1)],
      ["Home", () => this.jump(0)],
      ["End", () => this.jump(Infinity)],
      ["p", () => (this.timer ? this.jump(this.at) : this.run())],
      ["n", () => this.jump(this.nextTest())],
    ]);
    for (const [id, key] of [["back", "ArrowLeft"], ["forward", "ArrowRight"], ["run", "p"], ["next-test", "n"]]) {
      byId(id).addEventListener("click", keys.get(key));
    }
    byId("close-ups").addEventListener("change", () => this.show(this.at));
    byId("show-log").addEventListener("click", ({ target }) => {
      target.ariaPressed = document.body.classList.toggle("showing-log");
      this.scrollLog();
    });
    byId("scrubber").addEventListener("input", ({ target }) => this.jump(Number(target.value)));
    onKey((key) => keys.has(key) && (keys.get(key)(), true));
  }

  get atEnd() {
    return this.at === this.beats.length - 1;
  }

  begin(story, seat) {
    this.table = new TableView(story.start.table, seat);
    this.at = 0;
    fill(byId("log"));
    this.extend(story);
  }

  /** Take in a longer telling of the same story. */
  extend(story) {
    const log = byId("log");
    Object.assign(this, { story }, beatsOf(story));
    for (let n = log.children.length; n < this.beats.length; n++) log.append(logEntry(story, this.beats[n], () => this.jump(n)));
    this.table.card.briefing = story.briefing;
    byId("scrubber").max = this.beats.length - 1;
  }

  nextTest() {
    const found = this.beats.findIndex((beat, n) => n > this.at && isTestOfNerve(beat.event));
    return found < 0 ? Infinity : found;
  }

  jump(to) {
    clearTimeout(this.timer);
    this.timer = null;
    this.show(to);
  }

  run() {
    this.jump(this.at + 1);
    if (this.atEnd) return;
    const { event } = this.beats[this.at];
    const seconds = isTestOfNerve(event) ? 3 : event.kind === "duel" ? 0.2 : MINOR.has(event.kind) ? 0.7 : 1.4;
    this.timer = setTimeout(() => this.run(), (1000 * seconds) / byId("speed").value);
    byId("run").textContent = "Pause";
  }

  show(to) {
    this.at = Math.max(0, Math.min(this.beats.length - 1, to));
    const beat = this.atEnd ? { ...this.beats[this.at], board: this.now, focus: [] } : this.beats[this.at];
    this.table.draw(beat);
    showHeading(this.story, beat.board);
    showCaption(this.story, beat);
    byId("scrubber").value = this.at;
    byId("run").textContent = "Play";
    for (const id of ["run", "forward", "next-test"]) byId(id).disabled = this.atEnd;
    byId("back").disabled = this.at === 0;
    this.onShow();
    const log = byId("log");
    log.querySelector(".now")?.classList.remove("now");
    log.children[this.at].classList.add("now");
    this.scrollLog();
  }

  scrollLog() {
    const log = byId("log");
    log.scrollTop = log.children[this.at].offsetTop - log.clientHeight * 0.6;
  }
}
