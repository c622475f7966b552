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
from benchpub.export.differences import lasting, mismatches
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
from benchpub.reading.wording import quoted
from benchpub.study.loaded import Study
from benchpub.study.problems import Problems, StudyError
from benchpub.study.tables import TableSpec, published_specs

__all__ = ["Difference", "Recomputation", "recompute"]

OTHER_VERSION = (
    "Pages and charts were not compared, but for the numbers in prose, since another version of benchpub "
    "made them. Nor was the wording of notes. Use the version that the manifest names to check those too."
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
        same_rules = site.manifest.method == METHOD_VERSION
        same_version = same_rules and site.json(MANIFEST).get("renderer") == renderer_fingerprint()
    except StudyError as error:
        return Recomputation(tuple(differences_in(error.problems)), (), (), 0, 0)
    return _Audit(site, same_rules, same_version).run()


@dataclass
class _Audit:
    site: PublishedSite
    same_rules: bool
    same_version: bool
    """The very code that made the site is checking it, so even its wording must come out the same."""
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
        if not self.same_version:
            self.notes.append(OTHER_VERSION)
        self._record(self._figures(), self._by_rules)
        self._record(copies.package_differences(self.site), self.differences)
        self._record(copies.archive_differences(self.site), self.differences)
        differences, other_rules = (
            tuple(dict.fromkeys(each)) for each in (self.differences, self.other_rules)
        )
        return Recomputation(differences, other_rules, tuple(self.notes), self.values, self.pages)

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
        for name, spec in published_specs(study.config.columns).items():
            self._record(self._table(spec, study.claimed[name].data, tables[name]), self._by_rules)
        self._copies(study, tables)
        check = PageCheck(self.site, report, figures)
        yield from check.differences() if self.same_version else check.prose_numbers()
        self.pages = len(check.compared)

    def _table(self, spec: TableSpec, claimed: pa.Table, derived: pa.Table) -> Iterator[Difference]:
        path = layout.parquet_path(spec.name)
        published = self.site.columns(path)
        for name in published:
            if name not in spec.columns:
                yield Difference(path, f"It has a column {quoted(name)}, which the study does not publish.")
        if not self.same_version:
            derived = lasting(derived, spec, published)
        yield from (Difference(path, one.message) for one in mismatches(claimed, derived, spec, DERIVED))
        self.values += sum(len(claimed) - claimed[name].null_count for name in derived.column_names)

    def _copies(self, study: Study, tables: Mapping[str, pa.Table]) -> None:
        """Whichever version wrote them, a table's other forms must say what its Parquet says."""
        source = DERIVED
        if not self.same_version:
            tables, source = {name: table.data for name, table in study.claimed.items()}, "its Parquet has"
        for name, spec in published_specs(study.config.columns).items():
            self._record(copies.csv_differences(self.site, spec, tables[name], source), self.differences)
        self._record(copies.json_differences(self.site, study, tables, source), self.differences)
