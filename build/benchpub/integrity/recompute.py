"""Derive every published figure again from the published measurements, and name each that differs.

Hashes show that files are as they were sealed, and anyone can seal again. This shows that they agree with
each other. Nothing of the site is run: it gives only tables, settings and the names of calls.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from benchpub.export import layout
from benchpub.export.claims import DERIVED
from benchpub.export.differences import mismatches
from benchpub.export.tables import claimed_figures, published_tables
from benchpub.integrity import recompute_copies as copies
from benchpub.integrity.folder import Folder
from benchpub.integrity.manifest import MANIFEST
from benchpub.integrity.recompute_pages import PageCheck, material_differences, published_materials
from benchpub.integrity.recompute_site import Difference, PublishedSite, differences_in
from benchpub.method import METHOD_VERSION
from benchpub.method.report import apply_method
from benchpub.pages.fingerprint import renderer_fingerprint
from benchpub.reading.load import load_export
from benchpub.study.loaded import Study
from benchpub.study.problems import Problems, StudyError
from benchpub.study.tables import published_specs

__all__ = ["Difference", "Recomputation", "recompute"]

OTHER_RENDERER = (
    "Pages and charts were not compared, since another version of benchpub drew them. "
    "Use the version that the manifest names to check those too."
)


@dataclass(frozen=True)
class Recomputation:
    differences: tuple[Difference, ...]
    other_rules: tuple[Difference, ...]
    """What differs where the site followed other rules: unconfirmed, but no sign of fault."""
    notes: tuple[str, ...]
    values: int
    """Cells compared."""
    pages: int
    """Pages and charts compared."""


def recompute(folder: Path) -> Recomputation:
    """What is wrong with the site is returned, not raised."""
    site = PublishedSite(Folder(folder, frozenset({".git"})))
    try:
        audit = _Audit(site, site.manifest.method == METHOD_VERSION)
    except StudyError as error:
        return Recomputation(tuple(differences_in(error.problems)), (), (), 0, 0)
    return audit.run()


@dataclass
class _Audit:
    site: PublishedSite
    same_rules: bool
    differences: list[Difference] = field(default_factory=list)
    other_rules: list[Difference] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    values: int = 0
    pages: int = 0

    def run(self) -> Recomputation:
        if not self.same_rules:
            self.notes.append(
                f"The site follows version {self.site.manifest.method} of the method's rules, "
                f"and this benchpub has version {METHOD_VERSION}."
            )
        self._record(self._figures(), self._by_rules)
        self._record(copies.package_differences(self.site), self.differences)
        self._record(copies.archive_differences(self.site), self.differences)
        found = (tuple(dict.fromkeys(each)) for each in (self.differences, self.other_rules))
        return Recomputation(next(found), next(found), tuple(self.notes), self.values, self.pages)

    @property
    def _by_rules(self) -> list[Difference]:
        """Where to put what another version of the rules could explain."""
        return self.differences if self.same_rules else self.other_rules

    def _record(self, found: Iterable[Difference], into: list[Difference]) -> None:
        """A file that cannot be read ends its own check, and no other."""
        try:
            into.extend(found)
        except StudyError as error:
            self._by_rules.extend(differences_in(error.problems))

    def _figures(self) -> Iterator[Difference]:
        problems = Problems()
        study = load_export(self.site.folder.root, problems)
        study = replace(study, files=published_materials(self.site, study.config))
        self.differences += material_differences(self.site, study)
        report = apply_method(study, problems)
        problems.raise_errors()
        figures = claimed_figures(report, problems)
        yield from differences_in(problems)
        tables = published_tables(report, figures)
        yield from self._tables(study, tables)
        self._copies(study, tables)
        if self.site.json(MANIFEST).get("renderer") != renderer_fingerprint() or not self.same_rules:
            self.notes.append(OTHER_RENDERER)
            return
        check = PageCheck(self.site, report, figures)
        yield from check.differences()
        self.pages = len(check.compared)

    def _tables(self, study: Study, tables: Mapping[str, pa.Table]) -> Iterator[Difference]:
        for name, spec in published_specs(study.config.columns).items():
            path, claimed = layout.parquet_path(name), study.claimed[name].data
            if path not in self.site.files:
                yield Difference(path, "The manifest does not list it.")
            yield from (
                Difference(path, one.message) for one in mismatches(claimed, tables[name], spec, DERIVED)
            )
            self.values += sum(len(column) - column.null_count for column in claimed.columns)

    def _copies(self, study: Study, tables: Mapping[str, pa.Table]) -> None:
        """Under any rules, a table's other forms must say what its Parquet says."""
        source = DERIVED
        if not self.same_rules:
            tables, source = {name: table.data for name, table in study.claimed.items()}, "its Parquet has"
        for name, spec in published_specs(study.config.columns).items():
            self._record(copies.csv_differences(self.site, spec, tables[name], source), self.differences)
        self._record(copies.json_differences(self.site, study, tables, source), self.differences)
