import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from haize_voice.runtime.cache import ResultCache
from haize_voice.runtime.memo import Memo


def test_threads_that_ask_together_share_one_computation():
    memo, computed, arrived = Memo(None, 10_000), [], threading.Barrier(4)

    def compute():
        computed.append(threading.Event().wait(0.1))
        return b"result"

    def ask(_):
        arrived.wait()
        return memo.get("key", compute)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(4))) == [b"result"] * 4
    assert len(computed) == 1


def test_a_failure_is_not_remembered():
    memo = Memo(None, 10_000)
    with pytest.raises(ZeroDivisionError):
        memo.get("key", lambda: 1 / 0)
    assert memo.get("key", lambda: b"now") == b"now"


def test_memory_keeps_only_the_recent_and_the_disk_keeps_the_rest(tmp_path):
    for disk, oldest in ((None, b"again"), (ResultCache(tmp_path), bytes(1000))):
        memo = Memo(disk, 3000)
        for key in "abcd":
            memo.get(key, lambda: bytes(1000))
        assert (memo.get("d", lambda: b"again"), memo.get("a", lambda: b"again")) == (bytes(1000), oldest)
