// Hashes files in the browser, and compares them with the manifest as it is now.
// It uses nothing from site.js, so that it still works where that is the damaged file.
(() => {
  "use strict";

  const AT_ONCE = 6;
  const SHOWN = 200;
  const UNFOLDED_UP_TO = 20;
  const UNLISTED = /^(manifest\.json(\.minisig)?|SHA256SUMS|B3SUMS|verify\.html)$/;
  const SUM_FILES = { SHA256SUMS: "sha256", B3SUMS: "blake3" };
  const LONGEST_RETRY_SECONDS = 300;
  // What Hugging Face Spaces and Netlify's Pretty URLs leave in a page. Only `benchpub verify` undoes them.
  const REWRITTEN = /<script>window\.huggingface=|<a [^<>]*href='\//;
  const fromDisk = location.protocol === "file:";
  const sha256 = window.benchpubSha256;
  const lists = (window.benchpubHashes = {});
  const byId = (id) => document.getElementById(id);
  const bytesOf = async (source) => new Uint8Array(await source.arrayBuffer());
  const textOf = (bytes) => new TextDecoder().decode(bytes);
  const count = (n) => n.toLocaleString("en");
  const failure = (name, state, detail, hash) => ({ name, good: false, state, detail, hash });

  class ReadError extends Error {
    constructor(state, detail) {
      super(detail);
      this.state = state;
    }
  }

  // A source gives the bytes at a path of the site, or throws.
  async function fromServer(path, attempts = 3) {
    const address = path.split("/").map(encodeURIComponent).join("/");
    const response = await fetch(address, { cache: "no-store" });
    const { ok, status, headers } = response;
    // A host may answer 404 for its own 404.html.
    if (ok || (status === 404 && path === "404.html")) return bytesOf(response);
    const asked = headers.get("Retry-After") ?? "1";
    const seconds = /^\d+$/.test(asked) ? Number(asked) : (Date.parse(asked) - Date.now()) / 1000;
    if ([429, 503].includes(status) && attempts > 1 && seconds <= LONGEST_RETRY_SECONDS) {
      await new Promise((done) => setTimeout(done, seconds * 1000));
      return fromServer(path, attempts - 1);
    }
    throw new ReadError([404, 410].includes(status) ? "Missing" : "Not checked", `(HTTP ${status})`);
  }

  function fromFolder(files) {
    const byPath = new Map(Array.from(files, (file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file]));
    return async (path) => {
      if (!byPath.has(path)) throw new ReadError("Missing", "");
      return bytesOf(byPath.get(path));
    };
  }

  async function readManifest(source) {
    try {
      const bytes = await source("manifest.json"), { files } = JSON.parse(textOf(bytes));
      if (files.length) return { files, hash: await sha256(bytes) };
    } catch {
      // Every failure gets the message below.
    }
    throw new Error("the report's list of hashes, manifest.json, is missing or damaged");
  }

  // A page opened from disk can load a script, but fetch nothing.
  async function listInScript(name) {
    delete lists[name];
    await new Promise((done) => {
      const src = `verify/${name}.js?${Date.now()}`;
      document.head.append(Object.assign(document.createElement("script"), { src, onload: done, onerror: done }));
    });
    if (!lists[name]) throw new Error(`the list of hashes, verify/${name}.js, did not load`);
    return Object.entries(lists[name]);
  }

  async function currentHashes() {
    if (fromDisk) return (await Promise.all(["files", "pages"].map(listInScript))).flat();
    return (await readManifest(fromServer)).files.map((file) => [file.path, file.sha256]);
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
    if (path.endsWith(".html") && REWRITTEN.test(textOf(bytes))) {
      const cause = "Hugging Face Spaces and Netlify's Pretty URLs rewrite pages in this way";
      return failure(name, "Not confirmed", `differs. ${cause}: use benchpub verify to learn if more was changed`, hash);
    }
    const converted = [await sha256(withLf(bytes)), await sha256(withCrlf(bytes))].includes(expected);
    return failure(name, "Changed", `differs from the published ${path}${converted ? " only in its line endings" : ""}`, hash);
  }

  // Finds which published file this is. The hash counts before the name, since a download may have been renamed.
  async function identify(file, known) {
    const bytes = await bytesOf(file), hash = await sha256(bytes);
    const same = ([, expected]) => expected === hash;
    const original = file.name.replace(/ ?\(\d+\)(?=\.[^.]*$)/, "");
    const named = known.filter(([path]) => `/${path}`.endsWith(`/${original}`));
    const match = named.find(same) ?? known.find(same) ?? (named.length === 1 ? named[0] : null);
    if (match) return compare(file.name, bytes, ...match);
    if (UNLISTED.test(original)) return failure(file.name, "Not checked", "is made after this page's lists: use benchpub verify", hash);
    return failure(file.name, "No match", "has a hash that is not in this report's lists", hash);
  }

  // A sum file has the manifest's hashes and one of the manifest itself, which a browser can check only for SHA-256.
  function compareSums(name, bytes, manifest) {
    const lines = textOf(bytes).split("\n").filter(Boolean), stated = new Set(lines);
    const agrees = lines.length === manifest.files.length + 1
      && manifest.files.every((file) => stated.has(`${file[SUM_FILES[name]]}  ${file.path}`))
      && (name !== "SHA256SUMS" || stated.has(`${manifest.hash}  manifest.json`));
    return agrees ? { name, good: true, state: "Intact", detail: "" } : failure(name, "Changed", "does not agree with manifest.json");
  }

  // A plan holds the items to check, how to check one, and what to do at the end.
  async function planForSite(source) {
    const manifest = await readManifest(source);
    const isPage = ({ path }) => path.endsWith(".html");
    const sums = Object.keys(SUM_FILES).map((path) => ({ path }));
    return {
      items: [...sums, ...manifest.files.filter((file) => !isPage(file)), ...manifest.files.filter(isPage)],
      async check({ path, sha256: expected }) {
        try {
          const bytes = await source(path);
          return await (Object.hasOwn(SUM_FILES, path) ? compareSums(path, bytes, manifest) : compare(path, bytes, path, expected));
        } catch (error) {
          return error instanceof ReadError ? failure(path, error.state, error.message) : failure(path, "Not checked", "could not be read");
        }
      },
      async finish() {
        const now = await readManifest(source);
        if (now.hash !== manifest.hash) throw new Error("the report was published anew during the check, so check again");
      },
    };
  }

  async function planForFiles(items) {
    const known = await currentHashes();
    return { items, check: (file) => identify(file, known) };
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

  function summary(all, { checked, failed }) {
    if (checked < all) return `Stopped after ${count(checked)} of ${count(all)} files, of which ${count(failed)} did not pass.`;
    if (all === 1) return failed ? "The file did not pass." : "The file is intact.";
    return failed ? `${count(failed)} of ${count(all)} files did not pass.` : `All ${count(all)} files are intact.`;
  }

  // Only the results that will be shown are kept, and progress is drawn a few times a second.
  async function checkAll({ items, check }, isRunning, show) {
    const tally = { checked: 0, failed: 0, failures: [], passes: [] };
    const timer = setInterval(() => show(tally), 250);
    let next = 0;
    await Promise.all(Array.from({ length: AT_ONCE }, async () => {
      while (next < items.length && isRunning()) {
        const result = await check(items[next++]), kept = result.good ? tally.passes : tally.failures;
        tally.checked++;
        if (!result.good) tally.failed++;
        if (kept.length < SHOWN) kept.push(result);
      }
    })).finally(() => clearInterval(timer));
    return tally;
  }

  function resultLists({ checked, failed, failures, passes }) {
    const list = (results) => {
      const made = document.createElement("ul");
      made.append(...results.sort((a, b) => a.name.localeCompare(b.name)).map(row));
      return made;
    };
    const shown = failures.length ? [list(failures)] : [];
    if (failed > SHOWN) shown.push(element("p", "", `These are the first ${SHOWN}. benchpub verify --json lists them all.`));
    if (checked <= UNFOLDED_UP_TO) return [...shown, list(passes)];
    const folded = document.createElement("details");
    const title = checked - failed > SHOWN ? `The first ${SHOWN} intact files` : "The intact files";
    folded.append(element("summary", "", title), list(passes));
    return passes.length ? [...shown, folded] : shown;
  }

  // Each check gets its own elements, and stops when a newer check takes them off the page.
  async function report(id, planned) {
    const status = element("p", "", "Checking…"), running = element("p", "bp-verify-progress", "");
    const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Files checked" });
    const counts = element("span", "", ""), stop = element("button", "bp-button", "Stop");
    status.setAttribute("role", "status");
    status.setAttribute("aria-busy", "true");
    running.setAttribute("aria-live", "off");
    running.append(stop, bar, counts);
    stop.addEventListener("click", () => running.remove());
    byId(id).replaceChildren(status, running);
    try {
      const plan = await planned, all = plan.items.length;
      const tally = await checkAll(plan, () => running.isConnected, ({ checked, failed }) => {
        bar.value = checked / all;
        counts.textContent = `${count(checked)} of ${count(all)} checked, ${count(failed)} did not pass`;
      });
      if (tally.failed) await plan.finish?.();
      status.textContent = summary(all, tally);
      status.after(...resultLists(tally));
    } catch (error) {
      status.textContent = `Not checked: ${error.message}.`;
    }
    running.remove();
    status.setAttribute("aria-busy", "false");
  }

  function checkFiles(files) {
    if (files.length) report("verify-files-results", planForFiles(Array.from(files)));
  }

  function onChoice(id, handle) {
    byId(id).addEventListener("change", ({ target }) => {
      handle(target.files);
      target.value = ""; // so that the same choice can be checked again
    });
  }

  byId("verify-online").hidden = fromDisk;
  byId("verify-offline").hidden = !fromDisk;
  byId("verify-address").textContent = fromDisk ? "FOLDER" : new URL(".", location.origin + location.pathname);
  byId("verify-site").addEventListener("click", () => report("verify-site-results", planForSite(fromServer)));
  onChoice("verify-folder", (files) => report("verify-site-results", planForSite(fromFolder(files))));
  onChoice("verify-files", checkFiles);
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      byId("verify-drop").classList.toggle("bp-verify-over", type === "dragover");
      if (type === "drop") checkFiles(event.dataTransfer.files);
    });
  }
})();
