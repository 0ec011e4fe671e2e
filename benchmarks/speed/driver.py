"""How many cases a second a cluster's driver can keep up with: python -m benchmarks.speed.driver AGENT_FOLDER [CALLS]

It counts this process's CPU in the guided search's `propose` and `observe`, and in unpickling and storing each call
with a minute of audio. What workers would do is left out: the calls are simulated, and each screening gets a random
score after the next call. Ray's own transport is not counted.
"""

import pickle
import sys
import tempfile
import time
from collections import Counter, deque
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.search.testbed import Testbed
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.audio import to_samples
from haize_voice.model.case import Case
from haize_voice.model.take import Call, Recording
from haize_voice.search.registry import find_strategy
from haize_voice.search.strategy import Observation, SearchContext
from haize_voice.session.call_request import CallResult

IN_FLIGHT = 40
STORED_CALLS = 10

cpu_s = Counter[str]()


@contextmanager
def counted(name: str):
    started_s = time.process_time()
    yield
    cpu_s[name] += time.process_time() - started_s


def search(testbed: Testbed):
    """Yield each call that the search proposed."""
    rng, waiting = Random(0), list[Future[float]]()

    def screen(screening) -> Future[float]:
        pickle.dumps(screening)
        waiting.append(Future())
        return waiting[-1]

    scenarios = [(scenario, testbed.policies[name]) for name, scenario in testbed.scenarios.items()]
    strategy = find_strategy("guided")(SearchContext(scenarios, screen=screen, screens_ahead=lambda: True))
    for scenario in testbed.scenarios.values():
        strategy.observe(Observation(testbed.dial(Case.clean(scenario)).result.call))
    in_flight = deque[Call]()
    while True:
        with counted("search"):
            case = strategy.propose()
        if case is None:
            return
        in_flight.append(testbed.dial(case).result.call)
        while waiting:
            if (score := waiting.pop()).set_running_or_notify_cancel():
                score.set_result(rng.random())
        yield in_flight[-1]
        if len(in_flight) == IN_FLIGHT:
            with counted("search"):
                strategy.observe(Observation(in_flight.popleft()))


def store(calls: list[Call]) -> None:
    caller, agent = 0.1 * np.random.default_rng(0).standard_normal((2, to_samples(60_000)), np.float32)
    with tempfile.TemporaryDirectory() as folder:
        for call in calls:
            sent = pickle.dumps(CallResult(call, Recording(caller, agent)), pickle.HIGHEST_PROTOCOL)
            with counted("storing"):
                RunFolder(Path(folder)).write_call(pickle.loads(sent))


if __name__ == "__main__":
    count = int(sys.argv[2]) if sys.argv[2:] else 300
    placed = list(islice(search(Testbed(Path(sys.argv[1]), has_real_speech=False)), count))
    store(placed[:STORED_CALLS])
    search_s, storing_s = cpu_s["search"] / len(placed), cpu_s["storing"] / len(placed[:STORED_CALLS])
    print(f"search: {1000 * search_s:.1f} ms a case over {len(placed)} cases, or {1 / search_s:.0f} a second")
    print(f"storing: {1000 * storing_s:.1f} ms a call; both on one core: {1 / (search_s + storing_s):.1f} a second")
