// Runs before Streamlit, inside the page. Streamlit keeps a theme for each path at which the app was loaded,
// and this makes them one. It keeps to old syntax, as support.js does.

(() => {
  const theirs = `stActiveTheme-${location.pathname}-v2`;
  const ours = "boundary-lab-theme";
  try {
    let known = localStorage.getItem(ours);
    if (known) localStorage.setItem(theirs, known);
    const keep = () => {
      const present = localStorage.getItem(theirs);
      if (present && present !== known) localStorage.setItem(ours, present);
      known = present;
    };
    addEventListener("pagehide", keep);
    document.addEventListener("visibilitychange", keep);
  } catch (_) {
    // Storage is switched off.
  }
})();
