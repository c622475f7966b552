"""Turns the rules of chart_marks.css into presentation attributes, which drawing programs read."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_RULE = re.compile(r"([^{}]+)\{([^}]*)\}")


class Element(NamedTuple):
    """Names an element as a selector does. In a selector, an empty tag stands for any."""

    tag: str
    classes: frozenset[str]

    def selects(self, other: "Element") -> bool:
        return self.tag in ("", other.tag) and self.classes <= other.classes


class _Rule(NamedTuple):
    within: frozenset[str]
    """The classes that must be on the groups around the element."""
    element: Element
    properties: dict[str, str]

    @property
    def specificity(self) -> tuple[int, bool]:
        return len(self.within) + len(self.element.classes), bool(self.element.tag)


@cache
def attributes_of(tag: str, classes: str, within: str = "") -> dict[str, str]:
    """Give an element's attributes in the light palette. `within` holds the classes of its groups."""
    element, around = Element(tag, frozenset(classes.split())), frozenset(within.split())
    found: dict[str, str] = {}
    for rule in _rules():
        if rule.within <= around and rule.element.selects(element):
            found |= rule.properties
    if "currentColor" not in found.values():
        return found
    colour = attributes_of("g", within)["color"]
    return {name: colour if value == "currentColor" else value for name, value in found.items()}


@cache
def _rules() -> list[_Rule]:
    """Read the rules, from the weakest to the strongest."""
    static = files("benchpub.pages") / "static"
    theme, sheet = ((static / name).read_text("utf-8") for name in ("theme.css", "chart_marks.css"))
    colours = dict(re.findall(r"(--bp-[\w-]+): light-dark\((#\w+)", theme + sheet))
    sheet = re.sub(r"/\*.*?\*/|:root \{.*?\}|\.bp-chart ", "", sheet, flags=re.DOTALL)
    sheet = re.sub(r"var\((--[\w-]+)\)", lambda found: colours[found[1]], sheet)
    rules = [
        _rule(selector, dict(re.findall(r"([\w-]+): ([^;]+);", body.replace('"', ""))))
        for selectors, body in _RULE.findall(sheet)
        for selector in selectors.split(",")
    ]
    return sorted(rules, key=lambda rule: rule.specificity)


def _rule(selector: str, properties: dict[str, str]) -> _Rule:
    *groups, last = selector.split()
    tag, *classes = last.split(".")
    within = frozenset(group.removeprefix(".") for group in groups)
    return _Rule(within, Element(tag, frozenset(classes)), properties)
