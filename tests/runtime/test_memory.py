import time
import weakref

from haize_voice.runtime.memory import KeptWhileUsed


class Model:
    pass


def test_a_model_is_loaded_when_wanted_and_freed_when_idle():
    loaded = []

    def load():
        loaded.append(weakref.ref(model := Model()))
        return model

    kept = KeptWhileUsed(load, idle_s=0.05)
    assert not loaded
    assert isinstance(kept.get(), Model)
    deadline_s = time.monotonic() + 20
    while loaded[0]() and time.monotonic() < deadline_s:
        time.sleep(0.01)
    assert loaded[0]() is None
    assert kept.get() is loaded[1]()
