import base64

import pytest

from kosgraph.graph.probe import transaction_number


@pytest.mark.parametrize(
    ("number", "expected"),
    [(b"\x05", 5), (b"\xc9\x01\x00", 256), (b"\xca\x00\x01\x00\x00", 65536), (b"\xc1\x00", None)],
)
def test_bookmarks(number, expected):
    packed = b"\x91\xcc\x10" + bytes(16) + number + b"\x90"
    assert transaction_number("FB:" + base64.b64encode(packed).decode()) == expected
    assert transaction_number("another format") is None
