"""The encodings that web pages and mail declare, read as browsers and mail programs read them."""

import codecs
import re

import webencodings

from standoff import InputFile, StandoffError
from standoff.io import decode

DECLARATIONS = re.compile(rb"<!--.*?(?:-->|\Z)|<(meta|\?xml)[\s/]([^<>]*)", re.DOTALL | re.I)
ATTRIBUTE = re.compile(rb"""(?<![\w-])([\w-]+)\s*=\s*("[^"]*"|'[^']*'|\S+)""")
CHARSET = re.compile(rb"""charset\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE)
DECLARED_WITHIN = 1 << 16
MOST_STRAY = 0.05
"""The share of the characters beyond ASCII that may be invalid. With more, the label is wrong."""

UNDECLARED = {"", "unknown", "unknown-8bit", "x-unknown", "default", "default_charset"}


def decode_declared(data: bytes, label: str | None, file: InputFile) -> str:
    """Decode by the byte-order mark, else `--encoding`, else the label, else as UTF-8.

    Labels mean what the WHATWG Encoding Standard says: `iso-8859-1` is Windows-1252.
    """
    if file.options.encoding or label is None or label.lower() in UNDECLARED:
        return decode(data, file.options.encoding)
    encoding = _encoding(label)
    text: str = webencodings.decode(data, encoding, errors="replace")[0]
    if (lost := text.count("\ufffd") - data.count("\ufffd".encode())) > 0:
        cause = f"it is declared as {label}, but {lost:,} of its characters are not"
        if lost > MOST_STRAY * (len(text) - len(text.encode("ascii", "ignore"))):
            raise StandoffError(f"{cause}. Give its encoding, such as --encoding cp1252.")
        file.notice(f"{cause}, and read as \ufffd")
    return text.replace("\0", "")


def page_charset(data: bytes) -> str | None:
    """Find the first encoding that a page declares and that browsers know."""
    for tag in DECLARATIONS.finditer(data, 0, DECLARED_WITHIN):
        pairs = ATTRIBUTE.findall(tag[2] or b"")
        attributes = {name.lower(): value.strip(b"\"'/ ") for name, value in pairs}
        label = attributes.get(b"encoding" if tag[1] == b"?xml" else b"charset")
        if not label and attributes.get(b"http-equiv", b"").lower() == b"content-type":
            label = (found := CHARSET.search(tag[2])) and found[1]
        if label and (known := webencodings.lookup(label.decode("latin-1"))):
            # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            return None if known.name.startswith("utf-16") else label.decode("latin-1")
    return None


def _encoding(label: str) -> webencodings.Encoding:
    """Find a label's encoding. Browsers read GBK as GB18030, and mail has some that they lack."""
    known = webencodings.lookup(label)
    if known and known.name not in ("gbk", "replacement"):
        return known
    name = "gb18030" if known and known.name == "gbk" else label
    try:
        "a".encode(name)  # refuses codecs that are not for text
    except (LookupError, ValueError):
        cause = f'it declares the unknown encoding "{label}". Give the true one with --encoding.'
        raise StandoffError(cause) from None
    return webencodings.Encoding(name, codecs.lookup(name))
