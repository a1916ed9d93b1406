"""Recognises the files that people mistake for a model or a data set."""

from __future__ import annotations

_CAUSES = {
    (b"version https://git-lfs",): "it is a Git LFS pointer, not the file itself. Run `git lfs pull`.",
    (b"<",): "it is an HTML or XML page, which a failed download leaves behind. Download it again.",
    (b"{", b"["): "it is JSON. A -symbol.json file is read by mx.sym.load.",
    (b"\x12\x01\x00\x00\x00\x00\x00\x00",): "it is an array file, which mx.nd.load reads.",
    (b"\x0a\x23\xd7\xce",): "it is a RecordIO file, which mx.recordio reads.",
    (b"PK\x03\x04",): "it is a zip archive (as .npz files and PyTorch's are). Unpack or convert it first.",
    (b"\x1f\x8b",): "it is compressed with gzip. Unpack it first.",
    (b"\x93NUMPY",): "it is a .npy file, which numpy.load reads.",
}


def diagnose_format(start: bytes) -> str | None:
    """What a file that begins with ``start`` really is, and what to do, for a reader that has refused it."""
    if not start:
        return "it is empty."
    forms = start, start.removeprefix(b"\xef\xbb\xbf").lstrip()
    return next(
        (cause for prefixes, cause in _CAUSES.items() if any(each.startswith(prefixes) for each in forms)), None
    )
