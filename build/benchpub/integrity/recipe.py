"""Records in the manifest how a site was made, which `verify --recompute` needs besides the download."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from benchpub.method import METHOD_VERSION
from benchpub.pages import RENDERER_VERSION
from benchpub.pages.page import Heading, Page
from benchpub.theme.appearance import Appearance
from benchpub.theme.theme import Theme

THEME_LIBRARY, IMAGE_LIBRARY, SCHEMA_LIBRARY = LIBRARIES = ("mkdocs-material", "pillow", "pydantic")
"""The libraries whose version can change a file that is compared as a whole."""


class Outline(BaseModel):
    """Holds an author's page without its body, which is read back from the site."""

    model_config = ConfigDict(defer_build=True)

    path: str
    title: str
    description: str | None
    headings: tuple[Heading, ...]
    scripts: tuple[Literal["tables.js"], ...]


class Recipe(BaseModel):
    """Holds what the pages were made from, apart from the published tables and study.yml."""

    model_config = ConfigDict(defer_build=True)

    title: str
    libraries: dict[str, str]
    accent: Annotated[str, Field(pattern=r"^[0-9a-f]{6}$")] | None
    appearance: Appearance = Appearance()
    prose: tuple[Outline, ...]
    """The author's pages. Those that `nav` does not list are in the menu in this order."""


def manifest_facts(title: str, theme: Theme, prose: Iterable[Page]) -> dict[str, JsonValue]:
    """Return the manifest's keys that say how the site was made."""
    recipe = Recipe(
        title=title,
        libraries={name: version(name) for name in LIBRARIES},
        accent=theme.accent,
        appearance=theme.appearance,
        prose=tuple(Outline.model_validate(page, from_attributes=True) for page in prose),
    )
    return {
        "method": METHOD_VERSION,
        "renderer": RENDERER_VERSION,
        **recipe.model_dump(mode="json", exclude_defaults=True),
    }
