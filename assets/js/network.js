// Judges the link by the page's own downloads; Safari and Firefox report nothing about it.

const QUICK = 60; // ms for a round trip
const WIDE = 2000; // bytes a millisecond: 16 Mbit/s
const LARGE = 100e3; // bytes; a smaller download shows no rate

// The best seen, since downloads share the link and a busy server or page delays some.
let roundTrip = Infinity;
let rate = 0;

new PerformanceObserver((list) => {
  for (const { transferSize, duration, responseStart, responseEnd } of list.getEntries()) {
    if (transferSize) roundTrip = Math.min(roundTrip, duration);
    if (transferSize > LARGE) rate = Math.max(rate, transferSize / (responseEnd - responseStart));
  }
}).observe({ type: "resource", buffered: true });

export const linkIsSlow = () =>
  Boolean(navigator.connection?.saveData) || roundTrip > QUICK || (rate > 0 && rate < WIDE);
