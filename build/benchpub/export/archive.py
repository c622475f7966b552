"""Writes the zip of the whole download. It records no date, owner or system, so it is reproducible."""

from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from benchpub.study.output import Output

_UNIX = 3
_READABLE_FILE = 0o100644 << 16


def add_to_archive(archive: ZipFile, file: Output) -> None:
    member = ZipInfo(file.path)
    member.create_system, member.external_attr = _UNIX, _READABLE_FILE
    method = ZIP_STORED if file.path.endswith(".parquet") else ZIP_DEFLATED
    archive.writestr(member, file.data, method, compresslevel=1)
