// Keeps the site's files in the browser's cache, from which worker.js serves them.
//
// Every file but the page has its content's hash in its name, so builds cannot mix. The cached page
// is replaced only when all of the new build is there, and the old build's files go after that.

const PAGE = "index.html";
const IDLE_START = 5000; // ms, for a student who has not opened a question by then

// Or an iPad's. Only an app on the home screen is safe there from Safari's clearing of storage.
const isIphoneTab = () => navigator.standalone === false && navigator.maxTouchPoints > 0;

const offline = {
  state: "waiting", // or unable, saving, paused, failed, ready, rebuilt
  share: 0,
  isWanted: !navigator.connection?.saveData,
  hasBegun: false,
  used: new Set(),

  start() {
    if (!("serviceWorker" in navigator && "caches" in window && location.protocol.startsWith("http"))) return this.show("unable");
    setTimeout(() => this.begin(), navigator.serviceWorker.controller ? 0 : IDLE_START);
    addEventListener("online", () => this.state === "failed" && this.save());
    // An app on the home screen may go for weeks without a reload.
    document.addEventListener("visibilitychange", () => !document.hidden && ["ready", "failed"].includes(this.state) && this.save());
  },

  // Not before the first question is up, so that nothing competes with it.
  begin() {
    if (this.hasBegun || this.state === "unable") return;
    this.hasBegun = true;
    setTimeout(() => this.save(), 500);
  },

  // With Save-Data on, only what the student has opened is kept.
  keepUsed(file) {
    this.used.add(file);
    if (this.state === "paused") this.save();
  },

  async save() {
    let cache;
    try {
      // Some browsers inside other apps take the call, and register nothing.
      if (!(await navigator.serviceWorker.register("worker.js"))) return this.show("unable");
      cache = await caches.open(SITE_NAME);
    } catch {
      return this.show(navigator.onLine ? "unable" : "failed");
    }
    try {
      this.show(await this.fill(cache));
    } catch {
      this.show("failed");
    }
  },

  // Gives the state that it ends in.
  async fill(cache, justKept) {
    const urlOf = (file) => new URL(file, location.href).href;
    const all = [...new Set([...data.shell, ...this.used, ...data.packs, ...data.exams.flatMap(({ mocks }) => mocks), ...data.lessons.map(({ file }) => file), ...present([data.glossary])])];
    const held = new Set((await cache.keys()).map(({ url }) => url));
    const lacking = all.filter((file) => !held.has(urlOf(file)));
    const wanted = lacking.filter((file) => this.isWanted || data.shell.includes(file) || this.used.has(file));
    const [page, keptPage] = await Promise.all([this.pageOnline(), justKept ?? cache.match(PAGE).then((kept) => kept?.text())]);
    if (page && !page.includes(data.build)) return "rebuilt";

    // With no earlier build to fall back on, part of this one is better than nothing.
    if (page && !keptPage) {
      for (const file of data.shell) await this.keep(cache, file);
      await this.keepPage(cache, page);
      return this.fill(cache, page);
    }
    for (const [done, file] of wanted.entries()) {
      if (this.isWanted) this.show("saving", (all.length - lacking.length + done) / all.length);
      await this.keep(cache, file);
    }
    if (wanted.length < lacking.length) return "paused";
    if (!page) return keptPage?.includes(data.build) ? "ready" : "failed";
    // A tab with a later build may have filled the cache meanwhile, and must not be undone.
    if (wanted.length && (await this.pageOnline())?.includes(data.build) === false) return "rebuilt";
    await this.keepPage(cache, page);
    const current = new Set([PAGE, ...all].map(urlOf));
    for (const url of held) if (!current.has(url)) await cache.delete(url);
    await navigator.serviceWorker.ready;
    return "ready";
  },

  async keep(cache, file) {
    const response = await fetch(file);
    const type = response.headers.get("content-type") ?? "";
    const body = await response.blob();
    // Some hosts answer with a page for any file that they lack. So does a network's sign-in.
    const isRight = file.endsWith(".html") ? (await body.text()).includes('class="lesson"') : !type.includes("html");
    if (!response.ok || !isRight) throw new MissingFile(file);
    await cache.put(file, new Response(body, { headers: { "content-type": type } }));
  },

  keepPage: (cache, text) => cache.put(PAGE, new Response(text, { headers: { "content-type": "text/html; charset=utf-8" } })),

  // The page as the host has it now, or nothing.
  async pageOnline() {
    const text = await fetch(PAGE, { cache: "no-cache" }).then((response) => response.text(), () => "");
    return text.includes('id="page-data"') ? text : undefined;
  },

  async reloadIfRebuilt() {
    if (location.protocol !== "file:" && (await this.pageOnline())?.includes(data.build) === false) location.reload();
  },

  show(state, share = 0) {
    const isNews = state !== this.state;
    Object.assign(this, { state, share });
    if (!$("#offline")) return;
    if (isNews || state === "saving") $("#offline").replaceWith(this.statusLine());
    if (isNews && state === "ready") announce(say("study.offline_ready"));
  },

  statusLine() {
    const { state } = this;
    const download = () => ((this.isWanted = true), this.save());
    const action = {
      paused: () => button(say("study.download", { size: data.megabytes }), download),
      failed: () => button(say("study.try_again"), download),
      rebuilt: () => button(say("study.update"), () => location.reload()),
    }[state]?.();
    const key = state === "unable" && !isSecureContext ? "insecure" : state;
    return h("div", { id: "offline", class: `small ${state}` }, h("p", {}, say(`study.offline_${key}`, { percent: Math.floor(this.share * 100) })), action);
  },
};
