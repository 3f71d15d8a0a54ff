// The service worker of an examsmith study site. It only reads the cache, which offline.js fills.
"use strict";

const FOLDER = new URL(registration.scope).pathname;
const PATIENCE = 3000; // ms, before a poor connection gives way to the cached page

const cached = (file) => caches.match(file, { cacheName: `examsmith-site ${FOLDER} ` });

// The host's page if it answers, so that a rebuilt site is seen at once.
async function page(request) {
  const online = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  const kept = await cached("index.html");
  if (!kept) return online;
  const usable = online.then((response) => (response.ok || response.type === "opaqueredirect" ? response : kept), () => kept);
  return Promise.race([usable, new Promise((resolve) => setTimeout(resolve, PATIENCE, kept))]);
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  // Anything else is not ours, such as another site in a folder below this one.
  if (request.mode === "navigate" && [FOLDER, `${FOLDER}index.html`].includes(path)) event.respondWith(page(request));
  else if (path.startsWith(`${FOLDER}files/`)) event.respondWith(cached(path).then((kept) => kept ?? fetch(request)));
});
