// Says why there is no puzzle, and offers what might help.

import { button, element, field, fill } from "../common.js";
import { familyChoice } from "../families.js";

export function troubleNotice() {
  const node = element("div", { id: "trouble", class: "notice bad row spread", hidden: true });

  /** No message hides it. `readAs(name)` reads the text again, as the `family` that is chosen. */
  function show(message = "", { retry, readAs, family = "" } = {}) {
    node.hidden = !message;
    const choice = readAs && familyChoice({ onchange: () => readAs(choice.node.value) });
    choice?.load().then(() => (choice.node.value = family));
    fill(node, element("p", { role: "alert" }, message), retry && button("Try again", retry), choice && field("Read it as", choice.node));
  }

  return { node, show };
}
