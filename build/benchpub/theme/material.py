"""Takes a page skeleton, icons and a stylesheet from Material for MkDocs. No other module knows it.

Material's templates are plain Jinja, so they are rendered here without MkDocs' configuration, plugins and
translations, which take longer to load than a small study takes to build. No script of Material's is shipped.
"""

import re
from importlib.metadata import distribution
from pathlib import Path

from jinja2 import ChoiceLoader, DictLoader, Environment, FileSystemLoader

from benchpub.pages.templating import COMPILED_TEMPLATES

PACKAGE = distribution("mkdocs-material")
TEMPLATES = Path(str(PACKAGE.locate_file("material/templates")))
# The blocks of Material's page that are emptied, for shell/page.html to fill or to leave empty.
BLOCKS = "site_meta|htmltitle|styles|libs|fonts|analytics|header|site_nav|container|footer|config|scripts"
# The skeleton includes these outside any block, and the policy forbids their inline scripts.
INLINE_SCRIPTS = ("partials/javascripts/base.html", "partials/javascripts/content.html")
# The classes of Material's that the shell and rendered Markdown use. Rules for all others are left out.
CLASSES = frozenset(
    {"md-container", "md-content", "md-grid", "md-header", "md-header__inner", "md-main"}
    | {"md-main__inner", "md-skip", "md-typeset", "headerlink"}
)
ICONS = {"bp-menu": "menu", "bp-search": "magnify", "bp-palette": "circle-half-full"}

_BLOCK = re.compile(
    rf"({{% block (?:{BLOCKS}) %}})(?:{{% block .*?{{% endblock %}}|.)*?{{% endblock %}}", re.DOTALL
)
# The drawer, search, dialog and hooks that only Material's own scripts work.
_FOR_ITS_SCRIPTS = re.compile(
    r'<input class="md-toggle"[^>]*>|<label class="md-overlay".*?</label>'
    r'|<div data-md-component="announce">\s*</div>|<div class="md-dialog".*?</div>\s*</div>'
    r'| data-md-component="(?:skip|container|main)"',
    re.DOTALL,
)
_RULE = re.compile(r"(?<![^{}])([^{}@]+)\{([^{}]*)\}")
_SELECTOR = re.compile(r"(?:\([^()]*\)|[^,])+")
_CLASS = re.compile(r"\.([a-zA-Z][\w-]*)")
# Material draws these elements as call-outs and captions, which a report's own are not.
_RESTYLED = re.compile(r"\b(details|summary|figure|figcaption|rtl)\b")


def skeleton() -> str:
    """Render Material's page down to the source of a Jinja template, which has nothing but empty `BLOCKS`."""
    base = (TEMPLATES / "base.html").read_text(encoding="utf-8")
    base = _BLOCK.sub(r"{% raw %}\1{% endblock %}{% endraw %}", base)
    ours = DictLoader({"skeleton": base, **dict.fromkeys(INLINE_SCRIPTS, "")})
    jinja = Environment(
        loader=ChoiceLoader([ours, FileSystemLoader(TEMPLATES)]), bytecode_cache=COMPILED_TEMPLATES
    )
    jinja.filters["url"] = str
    config = {"theme": {"language": "en"}, "extra": {}}
    html = jinja.get_template("skeleton").render(config=config, page={"toc": [{"url": "#__content"}]})
    html = _FOR_ITS_SCRIPTS.sub("", html)
    return re.sub(r"\s+", " ", re.sub(r"(?<=[>}])\s*\n\s*(?=[<{])", "", html)).strip()


def stylesheet() -> str:
    """Give the rules in use, under Material's licence, in a layer that each rule of ours overrides."""
    css = _RULE.sub(_used_part, _read("main").removeprefix('@charset "UTF-8";'))
    css = re.sub(r"@media[^{}]*\{\}", "", css)
    # The notice keeps its holder's name. A report publishes nobody's address.
    licence = re.sub(r" <\S+@\S+>", "", PACKAGE.read_text("licenses/LICENSE") or "")
    return f"/* Material for MkDocs\n{licence}*/\n@layer material{{{css}}}\n{_icon_rules()}"


def _icon_rules() -> str:
    """Put the icons in the stylesheet, so that pages need not repeat them."""
    drawings = {name: (TEMPLATES / f".icons/material/{icon}.svg").read_text() for name, icon in ICONS.items()}
    return "".join(
        f".{name}{{--bp-icon:url('data:image/svg+xml,{svg.strip()}')}}\n" for name, svg in drawings.items()
    )


def named_colours() -> dict[str, str]:
    """List the names that `theme.palette.primary` takes, each with its six hex digits."""
    found = re.findall(r"primary=([a-z-]+)\]\{--md-primary-fg-color:#([0-9a-f]{6})\b", _read("palette"))
    return {name.replace("-", " "): digits for name, digits in found}


def _read(name: str) -> str:
    (path,) = TEMPLATES.glob(f"assets/stylesheets/{name}.*.min.css")
    return path.read_text(encoding="utf-8")


def _used_part(rule: re.Match[str]) -> str:
    selectors, declarations = rule.groups()
    used = [
        selector
        for selector in _SELECTOR.findall(selectors)
        if CLASSES.issuperset(_CLASS.findall(selector)) and not _RESTYLED.search(selector)
    ]
    return f"{','.join(used)}{{{declarations}}}" if used and "url(" not in declarations else ""
