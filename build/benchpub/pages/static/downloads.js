// Copies a snippet. A page on plain HTTP has no clipboard, so there the snippet is only selected.
for (const snippet of document.querySelectorAll(".bp-snippet")) {
  const code = snippet.querySelector("code");
  const status = snippet.querySelector("[role=status]");
  snippet.querySelector("button").addEventListener("click", async () => {
    for (const other of document.querySelectorAll(".bp-snippet [role=status]")) other.textContent = "";
    try {
      await navigator.clipboard.writeText(code.textContent);
      status.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      status.textContent = "Selected: copy it with your keyboard";
    }
  });
}
