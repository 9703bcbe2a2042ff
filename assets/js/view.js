// A live view: a place on the page that paints whatever picture its frames hold.

import { baggingPainter } from "./bagging.js";
import { cardPainter } from "./cards.js";
import { html, same } from "./dom.js";
import { downloadMenu } from "./download.js";
import { addView } from "./frames.js";
import { graphPainter } from "./graph.js";
import { followTheme } from "./marks.js";
import { plotPainter } from "./plot.js";
import { listen, wouldLeak } from "./settings.js";

// A painter is { paint(picture), prepare?(picture), retheme?(), remove?() }. One that takes time gives a promise.
const PAINTERS = { plot: plotPainter, graph: graphPainter, bagging: baggingPainter };
const STALE = 300; // ms; a picture that waits longer for the next one fades

export default function view(parent) {
  const root = parent.appendChild(html("div", { class: "lab lab-view" }));
  let painter, maker, painted, latest, busy, catchingUp, unregister, identity, ink, data, fading;
  const guard = () => (root.inert = wouldLeak(data));
  const unlisten = listen(guard);

  // Not a delayed transition, which would have the browser raster the whole view anew at each frame of a drag.
  function setWaiting(waiting) {
    if (waiting === root.classList.contains("lab-waiting")) return;
    root.classList.toggle("lab-waiting", waiting);
    root.classList.remove("lab-stale");
    clearTimeout(fading);
    if (waiting) fading = setTimeout(() => root.classList.add("lab-stale"), STALE);
  }

  function draw(picture) {
    const wanted = PAINTERS[picture.kind] ?? cardPainter;
    if (wanted !== maker) {
      painter?.remove?.();
      root.replaceChildren();
      [maker, painter] = [wanted, wanted(root)];
      root.querySelector(".lab-head")?.append(downloadMenu(root));
    }
    painted = picture;
    root.dataset.kind = picture.kind;
    return painter.paint(picture);
  }

  // Pictures that arrive while one is being laid out are skipped, all but the last.
  async function catchUp() {
    busy = true;
    try {
      while (latest) {
        const { picture, shows } = latest;
        latest = null;
        const underway = same(picture, painted) ? null : draw(picture);
        if (underway) {
          setWaiting(true);
          await underway;
        }
        data = shows.data;
        guard();
        const json = JSON.stringify(shows);
        if (root.dataset.shows !== json) root.dataset.shows = json;
      }
      setWaiting(false);
    } finally {
      busy = false;
    }
  }

  return {
    update({ page, view: name, height }) {
      root.style.height = height;
      root.classList.toggle("lab-sized", Boolean(height));
      // Streamlit calls this when the theme changes, too.
      const inkBefore = ink;
      ink = getComputedStyle(root).color;
      if (ink) followTheme(ink);
      if (inkBefore && ink !== inkBefore) painter?.retheme?.();
      if (identity === `${page}/${name}`) return;
      identity = `${page}/${name}`;
      root.dataset.view = name;
      delete root.dataset.shows;
      unregister?.();
      unregister = addView({
        page,
        name,
        paint(picture, shows) {
          latest = { picture, shows };
          if (!busy) catchingUp = catchUp();
          return catchingUp;
        },
        prepare: (picture) => picture?.kind === painted?.kind && painter?.prepare?.(picture),
        wait() {
          setWaiting(true);
          delete root.dataset.swept;
        },
        swept() {
          root.dataset.swept = "";
        },
      });
    },
    remove() {
      unlisten();
      unregister?.();
      painter?.remove?.();
    },
  };
}
