"""What the tests of the format's versions share."""

import struct

VERSION_OFFSET = 88


def format_version(path):
    return struct.unpack_from("<Q", path.read_bytes(), VERSION_OFFSET)[0]
