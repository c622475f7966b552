// Defines the helpers that other scripts share. site.js joins this folder's scripts by name, so this runs first.
window.benchpub = (() => {
  const REVOKE_AFTER_MS = 60_000;

  /** Makes an element. A child that is a string stays text, and one that is empty or false is left out. */
  function make(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter(Boolean));
    return made;
  }

  /** Runs a script, and gives its element. Data comes this way, since a page opened from disk can fetch nothing. */
  const loadScript = (src) => new Promise((resolve, onerror) => {
    document.head.append(make("script", { src, onerror, onload: ({ target }) => resolve(target) }));
  });

  function saveFile(blob, name) {
    const href = URL.createObjectURL(blob);
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), REVOKE_AFTER_MS);
  }

  const escapeRegExp = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const withCommas = (count) => count.toLocaleString("en");

  return { make, loadScript, saveFile, escapeRegExp, withCommas };
})();
