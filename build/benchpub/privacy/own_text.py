"""What benchpub itself writes into a site, so that the gate can tell it from an author's text.

Somebody may be called Max, and a project Summary. Such a term is stripped from all that the author
wrote; its standing in a column's name or a page's heading gives nothing away.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from benchpub.privacy.decoding import View, plain
from benchpub.privacy.terms import Terms, term_key

_PACKAGE = Path(__file__).parent.parent
_WRITING_STAGES = ("study", "method", "export", "pages", "theme", "integrity")
_MATERIAL_TEMPLATES = ("base.html", "partials/*.html", "partials/languages/en.html")


@lru_cache(maxsize=1024)
def is_own_wording(term: str) -> bool:
    return term_key(term).partition(" ")[0] in _wording().lower() and any(Terms([term]).spans(_wording()))


def is_own_code(value: str) -> bool:
    return value in _code()


@cache
def _wording() -> str:
    templates = [*_ours("*.html"), *_ours("*.j2"), *_material(*_MATERIAL_TEMPLATES)]
    texts = [re.sub(r"(?s)\{#.*?#\}", "", path.read_text(encoding="utf-8")) for path in templates]
    texts += [text for path in _ours("*.py") for text in _strings(path)]
    return plain(View("|".join(dict.fromkeys(texts)))).text


@cache
def _code() -> str:
    paths = [*_ours("*.css"), *_ours("*.js"), *_material("assets/stylesheets/*.css")]
    licence = distribution("mkdocs-material").read_text("licenses/LICENSE") or ""
    return "\n".join([licence, *(path.read_text(encoding="utf-8") for path in paths)])


def _ours(pattern: str) -> list[Path]:
    return [path for stage in _WRITING_STAGES for path in (_PACKAGE / stage).rglob(pattern)]


def _material(*patterns: str) -> list[Path]:
    templates = Path(str(distribution("mkdocs-material").locate_file("material/templates")))
    return [path for pattern in patterns for path in templates.glob(pattern)]


def _strings(module: Path) -> Iterator[str]:
    """Its literals, and its classes' docstrings and fields, which describe the published tables."""
    nodes = list(ast.walk(ast.parse(module.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            yield node.value
        elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            yield node.target.id
        elif isinstance(node, ast.ClassDef):
            yield ast.get_docstring(node) or ""
