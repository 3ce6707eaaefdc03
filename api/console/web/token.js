// Asks for the bearer token, and keeps it until the user signs out or the tab closes.
import { byId, typed } from "./dom.js";

const storageKey = "eigencut.token";
const dialog = typed("token-dialog", HTMLDialogElement);
const field = typed("token", HTMLInputElement);

/** @type {Promise<boolean> | null} */
let pendingAnswer = null;

/**
 * The token whose tenant's data the page holds.
 * @type {string | null}
 */
let accepted = null;

export const token = () => sessionStorage.getItem(storageKey);

/** @param {string | null} sent */
export function noteAccepted(sent) {
  accepted = sent;
}

/** Another token may be another tenant's. Only a new page is sure to hold nothing of the last one's. */
function leaveIfTokenChanged() {
  if (accepted === null || accepted === token()) return false;
  document.body.hidden = true;
  location.replace("./");
  return true;
}

function showButtons() {
  byId("change-token").hidden = false;
  byId("sign-out").hidden = token() === null;
}

/**
 * Resolves to whether the user gave a token to go on with. Requests that are refused together share one dialog.
 * @param {boolean} refused whether the server has just turned a token down
 */
export function askForToken(refused) {
  showButtons();
  pendingAnswer ??= new Promise((resolve) => {
    byId("token-message").textContent = refused
      ? "The server did not accept that token. Check it and try again."
      : "Whoever runs the server can give you one. It is kept in this tab until you sign out or close it.";
    dialog.returnValue = "";
    dialog.addEventListener("close", () => {
      pendingAnswer = null;
      field.value = "";
      resolve(dialog.returnValue === "given");
    }, { once: true });
    dialog.showModal();
  });
  return pendingAnswer;
}

byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem(storageKey, field.value.trim());
  showButtons();
  dialog.close(leaveIfTokenChanged() ? "" : "given");
});
byId("token-dismiss").addEventListener("click", () => dialog.close());
byId("change-token").addEventListener("click", async () => {
  if (await askForToken(false)) location.reload();
});
byId("sign-out").addEventListener("click", () => {
  sessionStorage.removeItem(storageKey);
  location.replace("./");
});
// The Back button can bring back a page as it was before signing out.
addEventListener("pageshow", leaveIfTokenChanged);
if (token() !== null) showButtons();
