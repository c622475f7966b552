// Hashes files in the browser, and compares them with the lists in verify/.
(() => {
  "use strict";

  const AT_ONCE = 6;
  const SHOWN = 200;
  const UNLISTED = /^(manifest\.json(\.minisig)?|SHA256SUMS|B3SUMS|verify\.html)$/;
  const sha256 = window.benchpubSha256;
  const lists = (window.benchpubHashes = {});
  const byId = (id) => document.getElementById(id);
  const bytesOf = async (source) => new Uint8Array(await source.arrayBuffer());
  const bad = (name, state, detail, hash) => ({ name, good: false, state, detail, hash });

  async function listed(name) {
    if (!lists[name]) {
      await new Promise((done) => {
        const script = document.createElement("script");
        document.head.append(Object.assign(script, { src: `verify/${name}.js`, onload: done, onerror: done }));
      });
    }
    if (!lists[name]) throw new Error(`the list of hashes, verify/${name}.js, did not load`);
    return Object.entries(lists[name]);
  }

  function withLf(bytes) {
    return bytes.filter((byte, index) => byte !== 13 || bytes[index + 1] !== 10);
  }

  function withCrlf(bytes) {
    const result = new Uint8Array(2 * bytes.length);
    let length = 0;
    for (const byte of withLf(bytes)) {
      if (byte === 10) result[length++] = 13;
      result[length++] = byte;
    }
    return result.subarray(0, length);
  }

  async function compare(name, bytes, path, expected) {
    const hash = await sha256(bytes);
    if (hash === expected) return { name, good: true, state: "Intact", detail: name === path ? "" : `is ${path}`, hash };
    const converted = [await sha256(withLf(bytes)), await sha256(withCrlf(bytes))].includes(expected);
    return bad(name, "Changed", `differs from the published ${path}${converted ? " only in its line endings" : ""}`, hash);
  }

  // By its hash first, since a download may have been renamed.
  async function identify(file) {
    const bytes = await bytesOf(file), hash = await sha256(bytes);
    const same = ([, expected]) => expected === hash;
    const files = await listed("files");
    const known = files.some(same) ? files : files.concat(await listed("pages"));
    const original = file.name.replace(/ ?\(\d+\)(?=\.[^.]*$)/, "");
    const named = known.filter(([path]) => `/${path}`.endsWith(`/${original}`));
    const match = named.find(same) ?? known.find(same) ?? (named.length === 1 ? named[0] : null);
    if (match) return compare(file.name, bytes, ...match);
    if (UNLISTED.test(original)) return bad(file.name, "Not checked", "is made after this page's lists: use benchpub verify", hash);
    return bad(file.name, "No match", "has a hash that is not in this report's lists", hash);
  }

  async function fetched([path, expected]) {
    const address = path.split("/").map(encodeURIComponent).join("/");
    try {
      const response = await fetch(address, { cache: "no-store" });
      if (response.ok) return await compare(path, await bytesOf(response), path, expected);
      return bad(path, [404, 410].includes(response.status) ? "Missing" : "Not checked", `(HTTP ${response.status})`);
    } catch {
      return bad(path, "Not checked", "could not be fetched");
    }
  }

  function fromFolder(files) {
    const byPath = new Map(Array.from(files, (file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file]));
    return async ([path, expected]) =>
      byPath.has(path) ? compare(path, await bytesOf(byPath.get(path)), path, expected) : bad(path, "Missing", "");
  }

  function element(tag, className, textContent) {
    return Object.assign(document.createElement(tag), { className, textContent });
  }

  function row({ name, good, state, detail, hash }) {
    const item = document.createElement("li");
    item.append(element("strong", good ? "bp-verify-good" : "bp-verify-bad", `${state}: `), `${name} ${detail}`);
    if (hash) item.append(element("span", "bp-hash", `SHA-256 ${hash}`));
    return item;
  }

  function summary(all, failed) {
    const count = (n) => n.toLocaleString("en");
    if (all === 1) return failed ? "The file did not pass." : "The file is intact.";
    const text = failed ? `${count(failed)} of ${count(all)} files did not pass.` : `All ${count(all)} files are intact.`;
    return all > SHOWN ? `${text} The first ${SHOWN} results follow.` : text;
  }

  async function checkAll(items, check, status) {
    const results = [];
    let next = 0;
    await Promise.all(Array.from({ length: AT_ONCE }, async () => {
      while (next < items.length) {
        const index = next++;
        results[index] = await check(items[index]);
        status.textContent = `Checking ${next} of ${items.length}…`;
      }
    }));
    return results;
  }

  // Each check gets its own elements, so one that finishes late cannot overwrite a newer result.
  async function report(id, items, check) {
    const status = element("p", "", "Checking…"), list = document.createElement("ul");
    status.setAttribute("role", "status");
    status.setAttribute("aria-busy", "true");
    byId(id).replaceChildren(status, list);
    try {
      const results = await checkAll(await items, check, status);
      const failed = results.filter((result) => !result.good);
      list.append(...[...failed, ...results.filter((result) => result.good)].slice(0, SHOWN).map(row));
      status.textContent = summary(results.length, failed.length);
    } catch (error) {
      status.replaceWith(Object.assign(status.cloneNode(), { textContent: `Not checked: ${error.message}.`, ariaBusy: "false" }));
    }
    status.setAttribute("aria-busy", "false");
  }

  function checkFiles(files) {
    if (files.length) report("verify-files-results", Array.from(files), identify);
  }

  function onChoice(id, handle) {
    byId(id).addEventListener("change", ({ target }) => {
      handle(target.files);
      target.value = ""; // so that the same choice can be checked again
    });
  }

  const fromDisk = location.protocol === "file:";
  byId("verify-online").hidden = fromDisk;
  byId("verify-offline").hidden = !fromDisk;
  byId("verify-address").textContent = fromDisk ? "FOLDER" : new URL(".", location.origin + location.pathname);
  byId("verify-site").addEventListener("click", () => report("verify-site-results", listed("files"), fetched));
  onChoice("verify-folder", (files) => report("verify-site-results", listed("files"), fromFolder(files)));
  onChoice("verify-files", checkFiles);
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      byId("verify-drop").classList.toggle("bp-verify-over", type === "dragover");
      if (type === "drop") checkFiles(event.dataTransfer.files);
    });
  }
})();
