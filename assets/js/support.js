// Runs before all else, inside the page: it mends an older browser, or says that it is too old.
// It keeps to the syntax of the oldest browsers, or they could not say even that.

(() => {
  function runs(source) {
    try {
      return new Function(source)() !== false;
    } catch (_) {
      return false;
    }
  }

  // Syntax that Streamlit uses, which no library can add.
  if (!runs("class A { static {} }; /(?<=a)b/; return 'showModal' in document.createElement('dialog')")) {
    document.write("<style>#lab-too-old { display: block !important } #root { display: none }</style>");
    return;
  }

  // Iterator helpers are the newest of the functions that Streamlit calls.
  if (!runs("[].keys().toArray().toSorted(); Promise.withResolvers()")) {
    document.write('<script src="lab/vendor/core-js.js"></' + "script>");
  }
  if (!runs("RegExp('', 'v')")) document.write('<script src="lab/js/regexp-sets.js"></' + "script>");
})();
