"""The one table in a .gz or .zip file, unpacked in memory."""

import gzip
import lzma
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from cgain.errors import InputError
from cgain.tables import limits
from cgain.tables.readers.formats import TABLES
from cgain.tables.wording import listed

# What unpacking raises for a damaged file, or for a method of compression that it lacks.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)


def unpack(path: Path) -> tuple[str, bytes]:
    """The packed file's suffix, and its content."""
    try:
        return _gunzip(path) if path.suffix.lower() == ".gz" else _unzip(path)
    except (*DAMAGE, UnicodeError) as error:
        raise InputError(f"{path}: it cannot be unpacked ({error}).") from error


def _gunzip(path: Path) -> tuple[str, bytes]:
    with gzip.open(path) as file:
        if file.seek(limits.MAX_BYTES + 1) > limits.MAX_BYTES:  # measured without being kept
            raise InputError(
                f"{path}: it unpacks to more than the limit of {limits.MAX_BYTES:,} bytes. "
                "Use a part of it."
            )
        file.seek(0)
        return Path(path.stem).suffix.lower(), file.read()


def _unzip(path: Path) -> tuple[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        suffixes = {
            member: name.suffix.lower()
            for member in archive.infolist()
            if not member.is_dir() and (name := PurePosixPath(member.filename)).name[:1] != "."
        }
        tables = [member for member, suffix in suffixes.items() if suffix in TABLES]
        # Beside a table, a .txt file is its description.
        found = [member for member in tables if suffixes[member] != ".txt"] or tables or [*suffixes]
        if len(found) != 1:
            held = listed((member.filename for member in found), 10)
            raise InputError(f"{path}: it holds {held or 'nothing'}. Give a file with one table.")
        if found[0].flag_bits & 1:
            raise InputError(f"{path}: it is protected by a password. Unpack it first.")
        limits.check_size(f"{path}, unpacked", size=found[0].file_size)
        return suffixes[found[0]], archive.read(found[0])
