"""Makes the page that a host shows for an address that has no file.

It is shown at any depth, where no relative link works. If the study gives its `url`, it is an ordinary page
whose links start at the server's root. If not, its style and script are inline, and the script finds
the site's root by asking each folder above the address for the manifest.
"""

from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from benchpub.pages.page import Page
from benchpub.pages.paths import NOT_FOUND
from benchpub.pages.templating import render
from benchpub.study.config import StudyConfig
from benchpub.study.output import Output


def not_found_page(config: StudyConfig, wrap: Callable[[Page, str], bytes]) -> Output:
    if not config.url:
        return Output(NOT_FOUND, _standalone_page(config).encode())
    path = config.url.partition("://")[2].partition("?")[0].partition("#")[0].split("/")[1:]
    root = "".join(f"/{quote(folder, safe='%')}" for folder in path if folder) + "/"
    body = render("shell/not_found_body.html", root=root)
    return Output(NOT_FOUND, wrap(Page(NOT_FOUND, "Page not found", body), root))


def _standalone_page(config: StudyConfig) -> str:
    style, script = (Markup(Path(__file__).with_suffix(kind).read_text("utf-8")) for kind in (".css", ".js"))
    policy = Markup(
        f"default-src 'none'; script-src {_hash_source(script)}; style-src {_hash_source(style)}; "
        "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'"
    )
    return render("shell/not_found.html", config=config, root=None, policy=policy, style=style, script=script)


def _hash_source(code: str) -> str:
    """Return the source that lets a content security policy run this inline code and no other."""
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
