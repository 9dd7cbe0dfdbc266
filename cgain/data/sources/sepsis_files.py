"""Opening the hourly PhysioNet 2019 records, in any form in which they travel."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import IO, cast

from cgain.data.sources.sepsis_format import is_patient_file
from cgain.data.sources.sepsis_records import PatientFile, Records, parse_kaggle, parse_patients
from cgain.errors import InputError

MAX_PATIENT_BYTES = 2**24  # the longest published stay takes under 100 kB
ARCHIVE_SUFFIXES = (".tar", ".tgz", ".txz", ".tbz2", ".gz", ".xz", ".bz2")
_DAMAGED_ARCHIVE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError)


def read_records(files: Sequence[str]) -> Iterator[Records]:
    """The records of many .psv files, or of one archive or CSV."""
    path = Path(files[0])
    suffix = path.suffix.lower()
    try:
        if suffix == ".psv":
            yield from parse_patients(_loose_files(files))
        elif suffix == ".zip":
            yield from _read_zip(path)
        elif path.name.lower().endswith((".csv", ".csv.gz")):
            with (gzip.open if suffix == ".gz" else open)(path, "rb") as stream:
                yield from parse_kaggle(str(path), cast(IO[bytes], stream))
        elif suffix in ARCHIVE_SUFFIXES:
            yield from parse_patients(_tar_members(path))
        else:
            raise InputError(
                f"{path}: this is not a form of the sepsis data. Give a folder of .psv files, "
                "a .zip or .tar archive of them, or Kaggle's Dataset.csv."
            )
    except _DAMAGED_ARCHIVE as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise InputError(f"{path}: this archive is damaged or cut short ({cause}).") from error
    except NotImplementedError as error:  # such as the Deflate64 of Windows' large archives
        raise InputError(f"{path}: {error}. Unpack it first.") from error
    except OSError as error:
        cause = error.strerror or str(error)
        raise InputError(f"{error.filename or path}: cannot be read ({cause}).") from error


def _loose_files(files: Sequence[str]) -> Iterator[PatientFile]:
    for file in files:
        with Path(file).open("rb") as stream:
            yield _patient_file(file, stream)


def _tar_members(path: Path) -> Iterator[PatientFile]:
    with tarfile.open(path) as archive:
        for member in archive:
            if is_patient_file(PurePosixPath(member.name).name) and member.isfile():
                yield _patient_file(f"{path}/{member.name}", archive.extractfile(member))  # type: ignore[arg-type]
        # tarfile takes a cut or damaged header for the end. A whole archive ends in zeros, and
        # reading them also makes the decompressor check its sum.
        ending = archive.fileobj.read(2**24)
        if not ending or ending.strip(b"\0"):
            raise tarfile.ReadError("it has no proper end")


def _read_zip(path: Path) -> Iterator[Records]:
    def members(names: list[str]) -> Iterator[PatientFile]:
        for name in names:
            with archive.open(name) as stream:
                yield _patient_file(f"{path}/{name}", stream)

    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise InputError(f"{path}: this archive has a password. Unpack it first.")
        if patients := [name for name in names if is_patient_file(PurePosixPath(name).name)]:
            yield from parse_patients(members(patients))
        elif tables := [name for name in names if PurePosixPath(name).name == "Dataset.csv"]:
            with archive.open(tables[0]) as stream:
                yield from parse_kaggle(f"{path}/{tables[0]}", stream)


def _patient_file(name: str, stream: IO[bytes]) -> PatientFile:
    # Asking for the limit at once would allocate that much for every file.
    content = stream.read(2**16)
    if len(content) == 2**16:
        content += stream.read(MAX_PATIENT_BYTES)
    if len(content) > MAX_PATIENT_BYTES:
        raise InputError(f"{name}: this is too large to be one patient's record.")
    header, _, body = content.strip().partition(b"\n")
    if not body:
        raise InputError(f"{name}: there are no rows in it. The file is empty or truncated.")
    return PatientFile(name, header, body)
