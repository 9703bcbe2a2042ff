// Runs before Streamlit, inside the page. Streamlit keeps a theme for each path at which the app was loaded,
// and this makes them one. It keeps to old syntax, as support.js does.

try {
  const chosen = localStorage.getItem("boundary-lab-theme");
  if (chosen) localStorage.setItem(`stActiveTheme-${location.pathname}-v2`, chosen);
} catch (_) {
  // Storage is switched off.
}
