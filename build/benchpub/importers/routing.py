"""Sends files to the importer of the tool that wrote them, where they were given to `import table`."""

from collections.abc import Sequence
from pathlib import Path

from benchpub.importers.formats import LOG_FORMATS
from benchpub.importers.merge.batch import Options
from benchpub.importers.merge.target import TargetStudy
from benchpub.importers.recognising import formats_among
from benchpub.reading.tables import tables_in
from benchpub.study.problems import Place, Problems


def format_of_tables(paths: Sequence[Path], options: Options, target: TargetStudy, problems: Problems) -> str:
    """Return the format of files that were given as tables: `table`, unless a known tool wrote them all."""
    files = [file for path in paths for file in (tables_in(path) if path.is_dir() else [path])]
    # A study that has read a file as a table goes on doing so, or it would get the same runs twice.
    unmapped = [
        file for file in files if options.table.get("mapping", file.stem) not in target.config.mappings
    ]
    found = formats_among(unmapped, problems)
    is_mixed = len(found) > 1 or sum(map(len, found.values())) < len(files)
    for form, logs in found.items():
        place, noun = Place(logs[0].as_posix()), LOG_FORMATS[form].noun
        if is_mixed:
            fix = f"Import it apart from the other files, with `benchpub import {form}`."
            problems.error("import-format", place, f"This is {noun}, and no plain table.", fix)
        elif options.table:
            problems.warn("import-option", place, f"This is {noun}, so the options for tables are not used.")
        else:
            problems.note("import-format", place, f"This is {noun}, and is imported as such.")
    problems.raise_errors()
    return next(iter(found), "table")
