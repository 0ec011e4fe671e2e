"""Keeps the garbage collector off what start-up made. A full pass over that holds up every live call for 100 ms."""

import gc

_may_freeze = False


def allow_freezing() -> None:
    """Only in a process of our own, since cycles among frozen objects are never freed."""
    global _may_freeze
    _may_freeze = True


def freeze_start_up() -> None:
    """When a call begins. Only the first counts, so that nothing builds up."""
    global _may_freeze
    if _may_freeze:
        _may_freeze = False
        gc.freeze()
