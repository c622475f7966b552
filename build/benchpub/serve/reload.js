// Reloads the page when the preview has another version of it. The server delays each answer.
(async ({ page, version }) => {
  const address = `/_preview/version.txt?${new URLSearchParams({ page, version })}`;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  for (;;) {
    try {
      if (document.hidden) await pause(250);
      else if ((await (await fetch(address)).text()) !== version) return location.reload();
    } catch {
      await pause(2000); // The server has stopped, and may come back.
    }
  }
})(document.currentScript.dataset);
