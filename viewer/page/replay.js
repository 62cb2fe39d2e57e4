// A replay: the story is in the page.

const playback = new Playback();
playback.begin(JSON.parse(byId("data").textContent), "red");
playback.show(0);
