// The reader's place, kept in the address as in "#step=12", so that it survives a reload and Back, and can be shared.

class Address {
  /** `place` gives the present place, as whole numbers by name, and `goTo` shows one. */
  constructor(place, goTo) {
    Object.assign(this, { place, goTo, allowance: 20 });
    addEventListener("hashchange", () => this.follow());
    // A click on a line of the log is a jump, which Back undoes. A single step is not.
    byId("log").addEventListener("click", () => this.leave(), { capture: true });
    setInterval(() => {
      this.allowance = Math.min(20, this.allowance + 1);
      this.keep();
    }, 500);
  }

  follow() {
    const given = [...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => /^\d+$/.test(value));
    this.goTo(Object.fromEntries(given.map(([name, value]) => [name, Number(value)])));
  }

  /** Browsers refuse a page that rewrites its address too often, as dragging the slider would. */
  keep() {
    const hash = `#${new URLSearchParams(this.place())}`;
    if (hash === this.kept || this.allowance < 1) return;
    this.allowance -= 1;
    history.replaceState(null, "", (this.kept = hash));
  }

  leave() {
    history.pushState(null, "", location.hash);
  }
}
