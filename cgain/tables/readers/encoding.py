"""Which encoding some bytes are in."""

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE_BYTES = 1_000_000


def detect(content: bytes) -> tuple[str | None, str | None]:
    """The encoding, which is None for anything but text, and the media type."""
    import chardet

    if content.isascii():  # no later byte can then change the answer
        content = content[:_SAMPLE_BYTES]
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    return found["encoding"] and found["encoding"].lower(), found["mime_type"]
