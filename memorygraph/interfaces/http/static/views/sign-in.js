// What is shown when the server does not accept the credential.

import { checkCredential, isSendable, keepCredential } from "../api.js";
import { el } from "../dom.js";
import { start } from "../loading.js";
import { state, update } from "../state.js";
import { faint, heading, notice } from "./parts.js";

export function signIn({ isLocal, hadCredential, complaint }) {
  if (isLocal) {
    return el(
      "div",
      { "data-key": "launch" },
      heading("Open the printed address"),
      el(
        "p",
        {},
        "Each start of ",
        el("code", {}, "memorygraph ui"),
        " prints an address with a new token. Open the latest one. Your drafts are kept.",
      ),
    );
  }
  return el(
    "form",
    { "data-key": "sign-in", onsubmit },
    heading("Sign in"),
    hadCredential &&
      notice(
        "Your key has been revoked, or your token has expired. Unsaved typing is kept for when you are back.",
      ),
    el(
      "label",
      {},
      "API key or token",
      el("input", {
        name: "key",
        type: "password",
        required: true,
        autofocus: true,
        autocomplete: "off",
      }),
    ),
    el("p", { role: "alert", "data-key": "complaint" }, complaint),
    el("button", { class: "primary" }, "Sign in"),
    faint(
      "This browser keeps it until you sign out. Whoever runs the server can make a key with ",
      el("code", {}, "memorygraph keys create --user NAME"),
      ".",
    ),
  );
}

async function onsubmit(event) {
  event.preventDefault();
  const field = event.target.elements.key;
  const secret = field.value.trim();
  const complain = (complaint) => {
    field.select();
    update({ refusal: { ...state.refusal, complaint } });
  };
  if (!isSendable(secret))
    return complain("A key has no quotes, spaces or accents. Paste the key alone, and try again.");
  try {
    await checkCredential(secret);
  } catch (error) {
    const reason = secret.includes(".") ? error.message : "Check that it is whole, and try again.";
    return complain(
      error.status === 401 ? `The server does not accept this. ${reason}` : error.message,
    );
  }
  keepCredential(secret);
  return start();
}
