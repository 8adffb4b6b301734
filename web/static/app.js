// The frame: the theme, and the page that the address names.

import { element } from "./common.js";
import { recall, remember } from "./store.js";

const root = document.documentElement;
root.dataset.theme = recall("theme", "");
document.getElementById("theme").addEventListener("click", () => {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || usual) === "dark" ? "light" : "dark";
  root.dataset.theme = next === usual ? "" : next;
  remember("theme", root.dataset.theme);
});

const link = [...document.querySelectorAll("nav a")].find((a) => a.pathname === location.pathname);
const page = link.dataset.page;
link.setAttribute("aria-current", "page");
document.title = `${link.textContent} · puzzlebench`;

const style = element("link", { rel: "stylesheet", href: `/static/${page}/style.css` });
const styled = new Promise((resolve) => (style.onload = style.onerror = resolve));
document.head.append(style);
const [{ start }] = await Promise.all([import(`./${page}/main.js`), styled]);
const main = document.getElementById("main");
main.replaceChildren();
start(main);
