import { $, ask, inTurn } from "./actions.js";

const INTERVAL = 1500;
let last;

async function refresh() {
  const html = await (await ask(location.href)).text();
  if (html === last) return;
  last = html;
  const focused = document.activeElement.closest("main a")?.href;
  $("main").replaceWith(new DOMParser().parseFromString(html, "text/html").querySelector("main"));
  [...document.querySelectorAll("main a")].find((link) => link.href === focused)?.focus();
}

async function watch() {
  if (!document.hidden) await inTurn(refresh);
  setTimeout(watch, INTERVAL);
}

watch();
