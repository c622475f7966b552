"""Derives every published figure again from the published measurements, and names each that differs.

Hashes show only that files match the manifest, which anyone can write again. This shows that they agree with
each other. Nothing of the site is run: it gives only tables, settings and the names of calls.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from benchpub.export import layout
from benchpub.export.claims import DERIVED
from benchpub.export.differences import comparable_columns, mismatches, with_measure_keys
from benchpub.export.tables import claimed_figures, published_tables
from benchpub.integrity.recompute import copies
from benchpub.integrity.recompute.files import material_differences, published_files
from benchpub.integrity.recompute.pages import PageCheck
from benchpub.integrity.recompute.prose import ProseCheck
from benchpub.integrity.recompute.site import Difference, PublishedSite, differences_in
from benchpub.integrity.sites.folder import SiteFolder
from benchpub.method import METHOD_VERSION
from benchpub.method.report import apply_method
from benchpub.pages import RENDERER_VERSION
from benchpub.reading.load import load_export
from benchpub.reading.wording import quoted
from benchpub.study.loaded import Study
from benchpub.study.problems import Problems, StudyError, first_few
from benchpub.study.tables import INPUT_TABLES, TableSpec, published_specs

_VERSION = re.compile(r"\d[\w.+!-]{0,39}", re.ASCII)


@dataclass(frozen=True)
class Recomputation:
    """Holds the result of `verify --recompute`."""

    differences: tuple[Difference, ...] = ()
    other_rules: tuple[Difference, ...] = ()
    """What differs where the site followed other rules: unconfirmed, but no sign of fault."""
    unconfirmed: tuple[str, ...] = ()
    """The parts of the site that could not be checked. While there is one, the site has not passed."""
    notes: tuple[str, ...] = ()
    """Why they could not, which version can check them, and what was taken as the author published it."""
    values: int = 0
    """How many cells were compared."""
    pages: int = 0
    """How many files were made again and compared."""


def recompute(folder: Path) -> Recomputation:
    """Check a site against its own measurements. What is wrong with it is returned, not raised."""
    site = PublishedSite(SiteFolder(folder))
    try:
        same_rules = site.manifest.method == METHOD_VERSION
        same_version = same_rules and site.facts.get("renderer") == RENDERER_VERSION
    except StudyError as error:
        return Recomputation(tuple(differences_in(error.problems)))
    return _Recomputer(site, same_rules, same_version).run()


def _version_in(value: object) -> str | None:
    """Return the version that a site states, only if it is a version number and so safe to print."""
    return value if isinstance(value, str) and _VERSION.fullmatch(value) else None


@dataclass
class _Recomputer:
    """Runs each check on one site, and collects the results."""

    site: PublishedSite
    same_rules: bool
    same_version: bool
    """Whether this method and this renderer made the site. Then even its wording must come out the same."""
    differences: list[Difference] = field(default_factory=list)
    other_rules: list[Difference] = field(default_factory=list)
    unconfirmed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    values: int = 0
    pages: int = 0

    def run(self) -> Recomputation:
        if not self.same_version:
            self._explain_other_version()
        self._record(self._figures(), self._rule_differences)
        self._record(copies.package_differences(self.site), self.differences)
        self._record(copies.archive_differences(self.site), self.differences)
        if self.other_rules:
            self.unconfirmed.insert(0, "the figures that follow from the method's rules")
        return Recomputation(
            tuple(dict.fromkeys(self.differences)),
            tuple(dict.fromkeys(self.other_rules)),
            tuple(self.unconfirmed),
            tuple(self.notes),
            self.values,
            self.pages,
        )

    def _explain_other_version(self) -> None:
        self.unconfirmed += ["the pages, charts, scripts and styles", "the tables' notes and descriptions"]
        if self.same_rules:
            cause = f"The manifest does not name this benchpub's renderer, version {RENDERER_VERSION}."
        elif (method := self.site.manifest.method) is None:
            cause = "The manifest does not say which version of the method's rules the site follows."
        else:
            cause = (
                f"The site follows version {method} of the method's rules, "
                f"and this benchpub has version {METHOD_VERSION}."
            )
        advice = "It names no version of benchpub that could confirm the rest, though every build writes one."
        if named := _version_in(self.site.facts.get("version")):
            advice = (
                f"To confirm the rest, run this with benchpub {named}, which the manifest names. If that too "
                "leaves pages uncompared, the manifest was edited or an unreleased copy built the site."
            )
        self.notes += [cause, advice]

    def _explain_other_library(self, library: str, paths: list[str]) -> None:
        self.unconfirmed.append(f"what {library} wrote in {first_few(paths, 3)}")
        named = _version_in(self.site.recipe.libraries.get(library))
        self.notes.append(
            f"To confirm the rest, run this with {library} {named}, on the system that built the site."
            if named
            else f"The manifest names no version of {library}, though every build writes one."
        )

    @property
    def _rule_differences(self) -> list[Difference]:
        """Return the list for differences that another version of the rules could explain."""
        return self.differences if self.same_rules else self.other_rules

    def _record(self, found: Iterable[Difference], into: list[Difference]) -> None:
        """Add one check's differences to a list. A file that cannot be read ends only that check."""
        try:
            into.extend(found)
        except StudyError as error:
            self._rule_differences.extend(differences_in(error.problems))

    def _figures(self) -> Iterator[Difference]:
        problems = Problems()
        study = load_export(self.site.folder.root, problems)
        study = replace(study, files=published_files(self.site, study.config))
        self.differences += material_differences(self.site, study)
        report = apply_method(study, problems)
        problems.raise_errors()
        figures = claimed_figures(report, problems)
        yield from differences_in(problems)
        tables = published_tables(report, figures)
        for name, spec in self._specs(study).items():
            self._record(self._table(spec, study.claimed[name].data, tables[name]), self._rule_differences)
        self._copies(study, tables)
        if not self.same_version:
            yield from ProseCheck(report, figures).numbers(self.site)
            return
        check = PageCheck(self.site, report, figures, tables)
        yield from check.differences()
        self.pages = len(check.compared)
        self.unconfirmed += check.look.unconfirmed
        self.notes += check.look.notes
        for library, paths in check.by_other_library.items():
            self._explain_other_library(library, paths)

    def _specs(self, study: Study) -> dict[str, TableSpec]:
        """Return the tables that the site should have. Another version may have derived fewer."""
        in_every_release = INPUT_TABLES.keys() - {"evidence"}
        return {
            name: spec
            for name, spec in published_specs(study.config).items()
            if self.same_version or name in in_every_release or layout.parquet_path(name) in self.site.files
        }

    def _table(self, spec: TableSpec, claimed: pa.Table, derived: pa.Table) -> Iterator[Difference]:
        path = layout.parquet_path(spec.name)
        published = self.site.schema(path).names
        for name in published:
            if name not in spec.columns:
                yield Difference(path, f"It has a column {quoted(name)}, which the study does not publish.")
        if not self.same_version:
            claimed, derived = with_measure_keys(claimed, spec), comparable_columns(derived, spec, published)
        found = mismatches(claimed, derived, spec, DERIVED, same_method=self.same_rules)
        yield from (Difference(path, one.message) for one in found)
        self.values += sum(len(claimed) - claimed[name].null_count for name in derived.column_names)

    def _copies(self, study: Study, tables: Mapping[str, pa.Table]) -> None:
        """Check that a table's other forms say what its Parquet says, whichever version wrote them."""
        source = DERIVED
        if not self.same_version:
            tables, source = (
                {name: study.claimed[name].data for name in self._specs(study)},
                "its Parquet has",
            )
        for name, spec in self._specs(study).items():
            self._record(copies.csv_differences(self.site, spec, tables[name], source), self.differences)
        found = copies.json_differences(self.site, study, tables, source, same_rules=self.same_rules)
        self._record(found, self.differences)
