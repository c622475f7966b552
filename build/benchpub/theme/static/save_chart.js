// Saves a chart as SVG or PNG. A page opened from disk can neither download nor read the SVG file beside it,
// so the drawing comes from a script that holds the same text.
(() => {
  const PNG_SCALE = 2;
  const { loadScript, saveFile } = window.benchpub;

  async function png(svg) {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    await image.decode();
    const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.convertToBlob();
  }

  addEventListener("click", async (event) => {
    const control = event.target.closest(".bp-chart-save :is(a, button)");
    if (!control) return;
    event.preventDefault();
    const [link, status] = ["a", "[role=status]"].map((part) => control.parentNode.querySelector(part));
    status.textContent = "";
    try {
      // The script has the file in pieces, with single quotes in place of its double ones.
      const svg = (await loadScript(`${link.href}.js`)).benchpubData.join("").replaceAll("'", '"');
      if (control === link) saveFile(new Blob([svg], { type: "image/svg+xml" }), link.download);
      else saveFile(await png(svg), link.download.replace(/svg$/, "png"));
    } catch {
      status.textContent = "The chart could not be saved.";
    }
  });
})();
