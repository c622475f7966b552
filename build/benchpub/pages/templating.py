"""The one Jinja environment. Everything is escaped unless it is `Markup`."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from benchpub.pages import paths


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader("benchpub.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.globals["paths"] = paths
    return jinja


def render(template: str, /, **values: object) -> str:
    return environment().get_template(template).render(values)
