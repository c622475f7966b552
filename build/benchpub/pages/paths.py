"""Says where each page lies. Links name files, so the site works from disk and under any sub-path."""

import re
from functools import lru_cache

from benchpub.hashing import digest_bytes

OVERVIEW = "index.html"
DOWNLOADS = "downloads.html"
MODELS = "by-model.html"
CHANGES = "what-changed.html"
VERIFY = "verify.html"
NOT_FOUND = "404.html"

# Lower case only, and no device name, so that the site also unpacks on Windows and macOS.
_PORTABLE = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9]([a-z0-9._-]{0,78}[a-z0-9])?")
_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """Make a file name or anchor for any id. Different ids get different slugs."""
    if _PORTABLE.fullmatch(name):
        return name
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
    return f"{readable or 'id'}-{digest_bytes(name.encode()).blake3[:10]}"


@lru_cache(maxsize=1024)
def experiment_folder(experiment: str) -> str:
    return f"experiments/{slug(experiment)}"


@lru_cache(maxsize=1024)
def experiment_page(experiment: str) -> str:
    return f"{experiment_folder(experiment)}/index.html"


def showcase_page(experiment: str) -> str:
    return f"{experiment_folder(experiment)}/showcase.html"


def run_page(experiment: str, run: str) -> str:
    return f"{experiment_folder(experiment)}/runs/{slug(run)}.html"


@lru_cache(maxsize=8192)
def model_page(model_id: str) -> str:
    """Give the page of a model, by its id in the runs. Every model that has a run has one."""
    return f"by-model/{slug(model_id)}.html"


def root_of(page: str) -> str:
    """Give the prefix that makes a path from the site's root into a link on this page."""
    return "../" * page.count("/")


def is_external(link: str) -> bool:
    """Tell whether a link names a scheme or a host, and so leaves the site."""
    return _EXTERNAL.match(link) is not None


def markdown_page(source: str) -> str:
    """Give the path of the page made from a file in site_src."""
    return f"{source.rpartition('.')[0]}.html"
