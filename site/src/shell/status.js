/** Python's start, a link's gaps, storage and updates, as the reader sees them. */

import { button } from "../components/controls.js";
import { byId, h } from "../components/dom.js";
import { fileSize } from "../components/files.js";
import { NoticeArea } from "../components/notice.js";
import {
  applyUpdate,
  boot,
  build,
  keepOffline,
  offline,
  persistent,
  retry,
  storeAll,
  tokenizers,
} from "../runtime/index.js";
import { storageNote } from "./catalog.js";
import { loadChosen } from "./chosen.js";
import { inWords } from "./link.js";
import { state } from "./state.js";
import { configureTeaching } from "./teaching.js";
import { updateView, viewSettled } from "./views.js";

const STATUS = {
  loading: "Starting Python. You can type already.",
  ready: "Running in your browser",
  failed: "Python did not start",
};

export function mountStatus() {
  const notices = new NoticeArea();
  byId("notices").prepend(notices.element);
  const again = () => {
    retry();
    configureTeaching();
    updateView();
  };
  boot.watch(async ({ state, fraction, message = "" }) => {
    byId("boot-progress").setAttribute("value", String(0.9 * fraction));
    if (state === "failed") notices.show(message, "error", { "Try again": again });
    else notices.clear();
    if (state !== "ready") return announce(state);
    // "Ready" promises that the page shows the reader's text, not only that Python runs.
    await viewSettled();
    announce(boot.value.state);
    loadChosen().then(keepOffline);
  });
  mountLacking();
  mountOffline();
  mountStorageNote();
}

function mountLacking() {
  const notices = new NoticeArea();
  byId("notices").append(notices.element);
  let said = "";
  state.watch(() => {
    const lacking = state.lacking.map(inWords).join(" and ");
    if (lacking === said) return;
    said = lacking;
    const message = `This link had no room for ${lacking}, so this is not what its sender saw.`;
    if (lacking) notices.show(message, "warning", { Dismiss: () => state.set({ without: "" }) });
    else notices.clear();
  });
}

function mountStorageNote() {
  const line = h("p");
  byId("offline").before(line);
  const draw = () => {
    const hidden = !tokenizers.value.some(({ kind }) => kind === "added");
    Object.assign(line, { hidden, textContent: storageNote() });
  };
  persistent.watch(draw);
  tokenizers.watch(draw);
}

/** @param {keyof typeof STATUS} state */
function announce(state) {
  if (document.documentElement.dataset.state === state) return;
  document.documentElement.dataset.state = state;
  byId("status").textContent = STATUS[state];
}

function mountOffline() {
  const [updates, problems] = [new NoticeArea(), new NoticeArea()];
  byId("notices").append(updates.element);
  byId("offline").after(problems.element);
  const store = button("", async () => {
    store.disabled = true;
    problems.clear();
    await storeAll((fraction) => {
      store.textContent = `Storing… ${Math.round(100 * fraction)}%`;
    }).catch((error) => problems.fail(error));
    store.disabled = false;
    draw(offline.value);
  });
  const label = h("span", { role: "status" });
  byId("offline").append(label, store, h("span", {}, `Version ${build.version}`));

  /** @param {typeof offline.value} stored */
  const draw = ({ state, missingBytes, update }) => {
    const ready = missingBytes > 0 ? "Works offline with what you have used" : "All works offline";
    label.textContent = { off: "", storing: "Storing for offline use…", ready }[state];
    store.hidden = state !== "ready" || missingBytes === 0;
    store.textContent = `Store the rest (${fileSize(missingBytes)})`;
    if (update) updates.show("A new version is ready.", "info", { Update: applyUpdate });
  };
  offline.watch(draw);
}
