"""ZIP files, which an xlsx workbook and a Metaculus download both are."""

import io
from pathlib import PurePosixPath

from forecastlog import limits
from forecastlog.errors import ForecastlogError


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unpack(data: bytes) -> list[tuple[str, bytes]]:
    """Each member's name, without its folders, and its content. Nothing is written to disk."""
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            limits.check_limit(size, limits.UNPACKED_BYTES, "bytes once unpacked")
            found = []
            for member in members:
                # Asking for no more than the stated size holds a member to what it claims.
                with archive.open(member) as file:
                    content = file.read(member.file_size + 1)
                found.append((PurePosixPath(member.filename).name, content))
            return found
    except ForecastlogError:
        raise
    except Exception as error:  # zipfile passes on whatever its decompressors raise
        raise ForecastlogError(
            "The file is a damaged or locked ZIP or xlsx. Save or download it again."
        ) from error
