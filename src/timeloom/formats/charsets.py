"""The charset labels of mails and web pages, as the WHATWG Encoding Standard defines them."""

import codecs


def get_codec_name(label: str) -> str | None:
    """Returns Python's codec for `label`: "latin1" means Windows-1252, and "gb2312" GB 18030."""
    import webencodings

    try:
        # An alias that only Python knows, such as "latin-1", gets the same meaning as its name.
        encoding = webencodings.lookup(label) or webencodings.lookup(codecs.lookup(label).name)
        # The standard refuses a few encodings that mail uses, and leaves out the byte order.
        if (
            not encoding
            or encoding.name in ("replacement", "x-user-defined")
            or label.lower() == "utf-16"
        ):
            "".encode(label)
            return codecs.lookup(label).name
    except (LookupError, ValueError):
        return None
    return "gb18030" if encoding.name == "gbk" else str(encoding.codec_info.name)


def decode_labeled(data: bytes, label: str, errors: str = "strict") -> str | None:
    """Returns None if `errors` is "strict" and `data` is not in the charset `label`."""
    try:
        return data.decode(get_codec_name(label) or "utf-8", errors)
    except (LookupError, ValueError):
        return None
