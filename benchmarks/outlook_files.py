"""Writes Outlook `.msg` files, for the readers' tests and benchmark.

A storage is a dictionary from names to bytes (streams) or to dictionaries (storages).
"""

import struct
from datetime import UTC, datetime

SUBJECT, BODY, SUBMIT_TIME, SENDER_NAME, SENDER_ADDRESS = 0x37, 0x1000, 0x39, 0xC1A, 0xC1F
_SECTOR_BYTES, _MINI_SECTOR_BYTES, _MINI_STREAM_LIMIT = 4096, 64, 4096
_FREE, _END_OF_CHAIN, _FAT_SECTOR = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD


def make_storage(properties, header_size=32):
    """Returns the streams for `properties`, which maps ids to values. A bytearray is 8-bit text."""
    storage, table = {}, bytes(header_size)
    for id, value in properties.items():
        if isinstance(value, datetime):
            seconds = (value - datetime(1601, 1, 1, tzinfo=UTC)).total_seconds()
            type_code, number = 0x40, int(seconds) * 10**7
        elif isinstance(value, int):
            type_code, number = 0x03, value
        else:
            type_code = {str: 0x1F, bytearray: 0x1E, bytes: 0x102}[type(value)]
            data = value.encode("utf-16-le") if isinstance(value, str) else bytes(value)
            storage[f"__substg1.0_{id:04X}{type_code:04X}"], number = data, len(data)
        table += struct.pack("<HHIQ", type_code, id, 6, number)
    return storage | {"__properties_version1.0": table}


def make_message(properties, recipients=(), attachments=(), header_size=32):
    """`recipients` are (name, address) pairs, and `attachments` (name, bytes or message) pairs."""
    storage = make_storage(properties, header_size)
    for index, (name, address) in enumerate(recipients):
        storage[f"__recip_version1.0_#{index:08X}"] = make_storage(
            {0x3001: name, 0x39FE: address}, 8
        )
    for index, (name, content) in enumerate(attachments):
        if isinstance(content, dict):
            child = make_storage({0x3001: name, 0x3705: 5}, 8) | {"__substg1.0_3701000D": content}
        else:
            child = make_storage({0x3707: name, 0x3705: 1, 0x3701: content}, 8)
        storage[f"__attach_version1.0_#{index:08X}"] = child
    return storage


def encode_storage(root):
    """Returns `root` as a compound file of version 4 ([MS-CFB])."""
    sectors, fat, mini_stream, mini_fat, entries = bytearray(), [], bytearray(), [], []

    def allocate_chain(data, area, table, size):
        start, count = len(table), -(-len(data) // size)
        area += data.ljust(count * size, b"\0")
        table += [*range(start + 1, start + count), _END_OF_CHAIN][:count]
        return start if count else _END_OF_CHAIN

    def add_entry(name, content, sibling):
        child, start, size = _FREE, 0, 0
        if isinstance(content, dict):
            child = add_children(content)
        elif (size := len(content)) < _MINI_STREAM_LIMIT:
            start = allocate_chain(content, mini_stream, mini_fat, _MINI_SECTOR_BYTES)
        else:
            start = allocate_chain(content, sectors, fat, _SECTOR_BYTES)
        kind = 1 if isinstance(content, dict) else 2
        entries.append(_pack_entry(name, kind, sibling, child, start, size))
        return len(entries)

    def add_children(storage):
        sibling = _FREE
        for name in sorted(storage, key=lambda name: (len(name), name.upper()), reverse=True):
            sibling = add_entry(name, storage[name], sibling)
        return sibling

    def allocate_sectors(data):
        return allocate_chain(data, sectors, fat, _SECTOR_BYTES)

    first_child = add_children(root)
    start = allocate_sectors(bytes(mini_stream))
    entries.insert(0, _pack_entry("Root Entry", 5, _FREE, first_child, start, len(mini_stream)))
    mini_fat_start = allocate_sectors(mini_table := _pack_table(mini_fat))
    directory_start = allocate_sectors(directory := b"".join(entries))
    fat_sectors = list(range(len(fat), len(fat) + len(fat) // 1023 + 1))
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x9I109I",
        *(0x3E, 4, 0xFFFE, 12, 6, -(-len(directory) // _SECTOR_BYTES), len(fat_sectors)),
        *(directory_start, 0, _MINI_STREAM_LIMIT, mini_fat_start, len(mini_table) // _SECTOR_BYTES),
        *(_END_OF_CHAIN, 0, *fat_sectors, *[_FREE] * (109 - len(fat_sectors))),
    )
    table = _pack_table(fat + [_FAT_SECTOR] * len(fat_sectors))
    return header.ljust(_SECTOR_BYTES, b"\0") + sectors + table


def _pack_entry(name, kind, sibling, child, start, size):
    fields = 2 * len(name) + 2, kind, 1, _FREE, sibling, child, start, size
    return struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), *fields)


def _pack_table(table):
    padded = table + [_FREE] * (-len(table) % (_SECTOR_BYTES // 4))
    return struct.pack(f"<{len(padded)}I", *padded)
