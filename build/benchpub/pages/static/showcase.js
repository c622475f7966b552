// Moves the sliders, and fits and reloads the live reference. Choosing a view or a width needs only CSS.
(() => {
  for (const slider of document.querySelectorAll(".bp-pair > input")) {
    const split = () => slider.parentElement.style.setProperty("--bp-split", `${slider.value}%`);
    slider.addEventListener("input", split);
    addEventListener("pageshow", split);
  }

  const live = document.querySelector(".bp-live");
  if (!live) return;
  const stage = live.querySelector(".bp-stage");

  function fit() {
    const width = Number(live.querySelector(":checked").value) || stage.clientWidth;
    stage.style.setProperty("--bp-zoom", Math.min(1, stage.clientWidth / width));
  }

  new ResizeObserver(fit).observe(stage);
  live.addEventListener("change", fit);
  // This page cannot reach into the sandbox, so it reloads by starting a new one.
  live.querySelector("button").addEventListener("click", () => stage.replaceChildren(stage.firstChild.cloneNode()));
})();
