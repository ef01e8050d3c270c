"""The limit on how far a compressed file may unpack, so that a small file cannot fill the memory or the disk."""

import gzip
import io
import sys
from typing import TYPE_CHECKING, Any, BinaryIO

from workspace.errors import LimitError

if TYPE_CHECKING:
    from zipfile import ZipFile

# Real text unpacks to some 3 to 8 times its size, and one repeated byte to 1,000.
MOST_GROWTH = 200
FREE_BYTES = 50_000_000


def most_unpacked(packed: int) -> int:
    return max(FREE_BYTES, packed * MOST_GROWTH)


def too_much_growth(name: str, fix: str) -> LimitError:
    return LimitError(
        f"{name} unpacks to over {MOST_GROWTH} times its size, which is the limit past "
        f"{FREE_BYTES // 1_000_000} MB. If you trust it, {fix}."
    )


def check_growth(name: str, packed: int, unpacked: int, fix: str = "unpack it yourself") -> None:
    if unpacked > most_unpacked(packed):
        raise too_much_growth(name, fix)


def check_archive(name: str, archive: "ZipFile", packed: int, fix: str = "unpack it yourself") -> None:
    """Measure the members by unpacking them, since the sizes that an archive states may be false."""
    from copy import copy
    from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile

    unpacked = 0
    for member in map(copy, archive.infolist()):
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile unpacks the others without a bound
            raise BadZipFile("its compression is not the usual Deflate")
        member.file_size = sys.maxsize
        with archive.open(member) as content:
            while piece := content.read(1 << 20):
                unpacked += len(piece)
                check_growth(name, packed, unpacked, fix)


class Gunzipped(io.RawIOBase):
    """The bytes of a gzipped file or pipe, as far as the limit."""

    def __init__(self, name: str, packed: BinaryIO) -> None:
        self._name = name
        self._packed = _Counted(packed)
        self._file = gzip.GzipFile(fileobj=self._packed, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(buffer)
        check_growth(self._name, self._packed.count, self._file.tell())
        return count


class _Counted(io.RawIOBase):
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.count = 0

    def read(self, size: int = -1) -> bytes:
        piece = self._stream.read(size)
        self.count += len(piece)
        return piece
