// Sets the light or dark palette, which follows the system until the reader picks the other one.
(() => {
  const KEY = "benchpub-palette";
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemScheme = () => (system.matches ? "slate" : "default");
  let chosen = null;

  // A browser may refuse storage; the choice then lasts for this page.
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {}
  }

  function apply() {
    const scheme = (root.dataset.mdColorScheme = chosen ?? systemScheme());
    document.querySelector(".bp-palette")?.setAttribute("aria-pressed", scheme === "slate");
  }

  function toggle() {
    const other = root.dataset.mdColorScheme === "slate" ? "default" : "slate";
    chosen = other === systemScheme() ? null : other;
    withStorage((storage) => (chosen ? storage.setItem(KEY, chosen) : storage.removeItem(KEY)));
    apply();
  }

  root.classList.replace("no-js", "js");
  withStorage((storage) => (chosen = storage.getItem(KEY)));
  apply();
  system.addEventListener("change", apply);
  addEventListener("DOMContentLoaded", () => {
    document.querySelector(".bp-palette").addEventListener("click", toggle);
    apply();
  });
})();
