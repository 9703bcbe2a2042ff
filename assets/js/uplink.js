// Carries the tab's reports. It is the first element of every run, so that even a new session starts from one.

import { connect } from "./settings.js";

export default function uplink() {
  return {
    update: (_, host) => connect((report) => host.setStateValue("report", report)),
  };
}
