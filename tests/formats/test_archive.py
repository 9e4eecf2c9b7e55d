import io
import struct
import zipfile


def make_archive(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def patch_directory(content, offset, value):
    """Overwrites a field of the first entry of the central directory."""
    start = content.index(b"PK\x01\x02") + offset
    return content[:start] + value + content[start + len(value) :]


def test_members_are_read_like_a_directory_s_files(read_file, tmp_path):
    members = {
        "mail/b.eml": "From: Bo\nDate: 6 Mar 2024 09:30 +0100\n\nIt broke.",
        "../å.txt": "She left.",
        "inner.zip": make_archive({"c.md": "# Title"}),
        "old.doc": "x",
        "__MACOSX/._b.eml": "x",
        "mail/.DS_Store": "x",
        "empty/": "",
    }
    documents, (error,) = read_file("a.zip", make_archive(members))
    assert [(document.origin, document.date) for document in documents] == [
        ("a.zip, ../å.txt", None),
        ("a.zip, inner.zip, c.md", None),
        ("a.zip, mail/b.eml", "2024-03-06T09:30"),
    ]
    assert error.startswith("a.zip, old.doc: can't read .doc files")
    assert not (tmp_path.parent / "å.txt").exists()


def test_a_damaged_or_encrypted_member_fails_alone(read_file):
    content = make_archive({"a.txt": "One.", "b.txt": "Two."})
    for offset, value, cause in (
        (16, b"\0\0\0\0", "can't be unpacked"),
        (8, b"\1", "is encrypted"),
    ):
        (document,), (error,) = read_file("a.zip", patch_directory(content, offset, value))
        assert document.text == "Two." and error.startswith(f"a.zip, a.txt: {cause}")
    assert "is damaged" in read_file("a.zip", content[:-30])[1][0]


def test_nested_archives_share_one_size_limit(read_file):
    large = patch_directory(make_archive({"a.doc": "x"}), 24, struct.pack("<I", 250 * 10**6))
    _, errors = read_file("a.zip", make_archive({"1.zip": large, "2.zip": large}))
    assert errors[1].startswith("a.zip, 2.zip: unpacks to more than 400 MB")


def test_a_member_is_unpacked_only_to_its_declared_size(read_file):
    content = patch_directory(make_archive({"a.txt": "x" * 10**6}), 24, struct.pack("<I", 10))
    assert "can't be unpacked" in read_file("a.zip", content)[1][0]


def test_nesting_is_limited(read_file):
    content = make_archive({"a.txt": "One."})
    for _ in range(6):
        content = make_archive({"a.zip": content, "b.txt": "Two."})
    documents, (error,) = read_file("a.zip", content)
    assert len(documents) == 4 and "is nested in more than 3 archives" in error
