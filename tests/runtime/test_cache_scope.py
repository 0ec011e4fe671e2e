import asyncio
import threading

import pytest

import haize_voice
from haize_voice.files.transcripts import load_transcripts
from haize_voice.recordings import judging
from haize_voice.runtime.cache import ResultCache
from haize_voice.runtime.cache_scope import caching_scope, may_cache_results, stop_caching_results
from haize_voice.runtime.threads import start_in_thread


@pytest.fixture
def real_calls(tmp_path):
    (path := tmp_path / "calls.jsonl").write_text('{"turns": [{"speaker": "agent", "text": "Is Priya there?"}]}')
    return path


def test_nothing_is_stored_from_a_real_call_until_the_last_scope_ends(tmp_path, real_calls):
    cache = ResultCache(tmp_path / "cache")
    with caching_scope():
        with caching_scope():
            cache.set("before", b"kept")
            load_transcripts(real_calls)
            cache.set("during", b"Is Priya there?")
        cache.set("overlapping", b"Is Priya there?")
    cache.set("after", b"kept")
    assert [cache.get(key) for key in ("before", "during", "overlapping", "after")] == [b"kept", None, None, b"kept"]


def test_a_thread_that_outlives_its_run_stores_nothing(tmp_path):
    cache, run_is_over = ResultCache(tmp_path), threading.Event()

    async def run():
        with caching_scope():
            stop_caching_results()
            late = start_in_thread(lambda: run_is_over.wait(30) and cache.set("late", b"Is Priya there?"))
        run_is_over.set()
        await late

    asyncio.run(run())
    assert cache.get("late") is None
    assert may_cache_results()


def test_the_api_stops_caching_only_while_it_works(real_calls, monkeypatch):
    allowed = []
    monkeypatch.setattr(judging, "verdict_for", lambda *_: allowed.append(may_cache_results()))
    haize_voice.judge(real_calls, "collections")
    assert [*allowed, may_cache_results()] == [False, True]


AGENT = """
from pathlib import Path
from haize_voice.runtime.cache_scope import may_cache_results

def reply(messages):
    Path("allowed.txt").write_text(str(may_cache_results()))
    return "Goodbye."
"""


@pytest.mark.models
@pytest.mark.parametrize("by", ["api", "command"])
def test_a_run_of_a_private_scenario_may_cache_nothing(tmp_path, monkeypatch, cli, by):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "agent.py").write_text(AGENT)
    (tmp_path / "a.yaml").write_text("name: a\npolicy: collections\nprivate: true\ncaller: {turns: [{say: Hello}]}\n")
    if by == "api":
        haize_voice.run("a.yaml", "agent.py:reply", protocol="python", calls=1, triage_calls=0)
    else:
        cli("run", "a.yaml", "--agent", "agent.py:reply", "--protocol", "python", "--calls", 1, "--triage-calls", 0)
    assert (tmp_path / "allowed.txt").read_text() == "False"
    assert may_cache_results()
