// Keeps a copy of the log of pinned runs for this tab, and gives it back to a session that has none.

import { keepRuns, keptRuns } from "./vault.js";

export default function runs() {
  return {
    update({ runs }, host) {
      if (runs) keepRuns(runs.length ? runs : undefined);
      else if (keptRuns()) host.setTriggerValue("returned", { runs: keptRuns() });
    },
  };
}
