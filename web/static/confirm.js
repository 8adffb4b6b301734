// Asking before something is lost. A question is { title, text, stay, go }; the last two label its buttons.

import { element } from "./common.js";

let isLeaving = false;

/** Whether to go on. With no question, there is nothing to lose. */
export function confirmed(question) {
  if (!question) return Promise.resolve(true);
  const { title, text, stay = "Keep playing", go } = question;
  const dialog = element("dialog", { class: "question", "aria-label": title },
    element("form", { method: "dialog", class: "stack" },
      element("h2", {}, title),
      element("p", {}, text),
      element("div", { class: "row end" }, element("button", {}, stay), element("button", { class: "primary", value: "go" }, go))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "go");
    };
  });
}

/** Takes back a question that no longer applies. */
export function withdrawQuestion() {
  document.querySelector("dialog.question")?.close();
}

/** Before a link is followed, `question()` is asked. With `onUnload`, the browser also asks before a reload or a closing. */
export function guardLeaving(question, { onUnload = false } = {}) {
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]");
    const staysHere = !link || link.target || link.hash || link.download || event.ctrlKey || event.metaKey || event.shiftKey;
    if (staysHere || !question()) return;
    event.preventDefault();
    isLeaving = await confirmed(question());
    if (isLeaving) location.assign(link.href);
  });
  addEventListener("pageshow", () => (isLeaving = false));
  if (onUnload) addEventListener("beforeunload", (event) => !isLeaving && question() && event.preventDefault());
}
