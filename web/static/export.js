// Taking something out of the page.

import { button, element } from "./common.js";

export function copyButton(label, text) {
  const node = button(label, copy, { "aria-live": "polite" });
  function copy() {
    // navigator.clipboard is missing on a plain http address other than loopback.
    const area = element("textarea", { class: "unseen", readonly: true }, text());
    node.after(area);
    area.select();
    node.textContent = document.execCommand("copy") ? "Copied" : "Could not copy";
    area.remove();
    node.focus();
    setTimeout(() => (node.textContent = label), 1500);
  }
  return node;
}

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** As an image, an SVG can neither run nor load anything. */
export function svgImage(svg, alt) {
  return element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
}

/** Prints the image and the text under it, in place of the page. */
export async function print(image, text) {
  document.getElementById("sheet")?.remove();
  const sheet = element("div", { id: "sheet" }, image, element("p", {}, text));
  document.body.append(sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  await image.decode();
  window.print();
}
