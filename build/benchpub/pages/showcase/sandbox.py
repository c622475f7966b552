"""Makes the page that runs a supplied reference, with no access to the site, its storage or the network.

The reference is never a page of its own, which anyone could open outside a frame. It is the `srcdoc` of a
sandboxed frame, so it has no origin, and it inherits the wrapper's policy, which names no address at all.
"""

import webencodings
from markupsafe import Markup

from benchpub.pages.templating import render
from benchpub.study.config import StudyConfig
from benchpub.study.loaded import StudyFile

# Forms may fire their submit event, which apps rely on; form-action stops them going anywhere.
PERMISSIONS = "allow-scripts allow-forms allow-modals"
POLICY = Markup(
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data: blob:; media-src data: blob:; font-src data:; base-uri about:; form-action 'none'"
)


def sandbox_page(reference: StudyFile, title: str, config: StudyConfig) -> bytes:
    return render(
        "showcase/sandbox.html",
        prelude=render("showcase/prelude.html"),
        reference=webencodings.decode(reference.data, "utf-8")[0],
        title=title,
        policy=POLICY,
        permissions=PERMISSIONS,
        credit=config.credit,
    ).encode()
