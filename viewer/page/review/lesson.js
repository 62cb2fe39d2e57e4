// The coach of a lesson. It stops the playback to remark on what has just happened, and advises on each question.

class Coach {
  constructor() {
    Object.assign(this, { lesson: null, asked: null, heard: null });
    document.addEventListener("panel", () => this.follow());
    onKey((key) => key === "g" && (byId("go-on")?.click(), true));
  }

  async follow() {
    if (!game || waiting) return;
    if (this.lesson?.ticket === game.ticket) return this.speak();
    if (this.asked === game.ticket) return;
    this.asked = game.ticket;
    // Whatever came before the pupil's last order has been said. So has all of a lesson that is taken up again.
    if (this.lesson) this.heard = Math.min(Math.max(this.heard, this.lastBeat), playback.beats.length - 1);
    const lesson = await ask("lesson").catch((error) => void byId("orders").prepend(this.card(error.message)));
    if (lesson?.ticket !== game.ticket) return;
    this.lastBeat = playback.beats.length - 1;
    this.heard ??= lesson.begun ? this.lastBeat : 0;
    this.lesson = lesson;
    this.speak();
  }

  speak() {
    byId("coach")?.remove();
    const remark = this.lesson.remarks.find(({ event }) => event >= this.heard);
    if (remark && remark.event < playback.at) return this.stopFor(remark);
    if (playback.atEnd) this.advise();
  }

  stopFor({ event }) {
    // The playback sets its clock after showing a beat, so it is stopped a moment later.
    queueMicrotask(() => (playback.timer || playback.at > event + 1) && playback.jump(event + 1));
    const goOn = () => {
      this.heard = event + 1;
      playback.run();
    };
    const texts = this.lesson.remarks.filter((remark) => remark.event === event).map(({ text }) => text);
    const button = html("button", { id: "go-on", class: "primary", click: goOn }, "Go on");
    fill(byId("orders"), this.card(texts.join(" "), button));
    button.focus({ preventScroll: true });
  }

  advise() {
    const { advice, goals, recap, next } = this.lesson;
    const missed = goals.filter(({ event }) => event == null);
    const again = html("button", { id: "again", click: () => startLesson(lessonName) }, "Start again");
    const onward = next ? linkButton(`/lessons/${next.name}/`, `Next: ${next.title}`) : linkButton("/", "Play a real game");
    onward.classList.add("primary");
    if (!missed.length) return byId("orders").prepend(this.card(`Lesson complete. ${recap}`, html("div", { class: "row" }, onward, again)));
    if (!advice) {
      const left = missed.map(({ text }) => text.toLowerCase()).join("; ");
      return byId("orders").prepend(this.card(`The battle ended with this still to do: ${left}. ${recap}`, html("div", { class: "row" }, again, onward)));
    }
    const order = game.orders.find(({ index }) => index === advice.index);
    const button = orders.fullButton(order);
    button.classList.add("hinted");
    byId("prompt").closest("#orders > *").after(this.card(advice.text, button));
    byId("orders").append(html("div", { class: "row" }, again));
    orders.preview(order);
  }

  card(words, ...more) {
    const goal = ({ text, event }) => html("li", { class: event != null && event < playback.at && "done" }, text);
    const goals = html("ul", { class: "goals", "aria-label": "Goals" }, this.lesson?.goals.map(goal));
    return html("section", { id: "coach" }, html("p", { role: "status" }, words), more, goals);
  }
}

if (lessonName) new Coach();
