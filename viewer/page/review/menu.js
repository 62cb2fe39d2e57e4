// The ways from the play page to the lessons, to the review, and back from either.

const lessonName = location.pathname.match(/^\/lessons\/([^/]+)\/$/)?.[1];
const isSecondTry = /\/retry\/[^/]+\/$/.test(location.pathname);
const linkButton = (href, words, attributes = {}) => html("a", { class: "button", href, ...attributes }, words);

async function startLesson(name) {
  location.assign((await ask(`/lessons/${name}`, {})).address);
}

async function offerLessons() {
  const list = html("ol", { id: "lessons" }, html("li", { class: "note" }, "Setting out the lessons…"));
  const close = html("button", { click: () => dialog.close() }, "Close");
  const footer = html("div", { class: "row" }, html("p", { class: "note" }, "A few minutes each. Your own game waits."), close);
  const dialog = openDialog({}, html("h2", {}, "Learn the game"), list, footer);
  const item = ({ name, title, about, progress }, n) => {
    const mark = html("span", { class: `mark ${progress}`, "aria-label": progress === "done" && "Done" }, progress === "done" ? "✓" : `${n + 1}`);
    const again = (click) => progress === "done" && (click.preventDefault(), startLesson(name));
    return html("li", {}, html("a", { class: "button", href: `/lessons/${name}/`, click: again }, mark, html("span", {}, html("b", {}, title), html("small", {}, about))));
  };
  await ask("/lessons").then(({ lessons }) => fill(list, lessons.map(item)), (error) => fill(list, html("li", {}, error.message)));
}

document.addEventListener("panel", () => {
  const review = game && linkButton(`review/${game.id}/`, "Review this game", { id: "review", class: "button primary" });
  byId("result")?.after(html("div", { class: "row" }, review));
  const invitation = html("p", { class: "note" }, "New to the game? ", html("a", { href: "/lessons/first-battle/" }, "Fight a guided first battle"), ".");
  if (!localStorage.getItem("has-had-a-lesson")) byId("briefing")?.before(invitation);
});

if (lessonName || isSecondTry) byId("new-game").hidden = true;
if (lessonName) localStorage.setItem("has-had-a-lesson", "yes");
byId("menu").prepend(isSecondTry ? linkButton("../../", "Review", { id: "to-review", title: "Back to the review" }) : html("button", { id: "learn", click: offerLessons }, "Learn"));
if (lessonName) byId("menu").append(linkButton("/", "My game", { id: "my-game" }));
