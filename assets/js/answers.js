// A control whose value Python holds, such as a choice about a table. Its picks are actions.

import { act } from "./settings.js";

/** Gives { send(key, value), unanswered(done) }; the control shows the picks that are yet to be answered. */
export function answers() {
  let sent = [];
  return {
    send(key, value) {
      const sequence = act(key, value); // first, since its listeners call `unanswered`
      sent.push({ value, sequence });
    },
    unanswered(done) {
      sent = sent.filter(({ sequence }) => sequence > done);
      return sent.map(({ value }) => value);
    },
  };
}
