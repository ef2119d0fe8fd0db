/**
 * A page's files are gone once it is loaded again, and it says so. For that the tab keeps their
 * names, and nothing of what they hold.
 */

import { byId } from "../components/dom.js";
import { NoticeArea } from "../components/notice.js";
import { state } from "./state.js";
import { heldByViews } from "./views.js";

/** Other sites may share the origin. */
const KEY = `splitbench:${location.pathname}:open`;

export function mountReloading() {
  const closed = stored((storage) => storage.getItem(KEY));
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (closed && arrival?.type !== "navigate") {
    const notices = new NoticeArea();
    const message = `Reloading closed ${closed}. The page keeps no copy.`;
    notices.show(message, "warning", { Dismiss: () => notices.clear() });
    byId("notices").append(notices.element);
  }
  stored((storage) => storage.removeItem(KEY));
  addEventListener("pagehide", noteWhatIsOpen);
  // A phone discards a hidden tab with no further event.
  document.addEventListener("visibilitychange", noteWhatIsOpen);
}

function noteWhatIsOpen() {
  const open = [...(state.file ? [state.file.title] : []), ...heldByViews()].join("; ");
  stored((storage) => (open ? storage.setItem(KEY, open) : storage.removeItem(KEY)));
}

/**
 * A browser that is set to block storage throws at any use of it.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
