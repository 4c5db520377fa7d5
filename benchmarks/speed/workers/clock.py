"""Wall time of calls."""

import statistics
import time


def timed(work, *arguments):
    """The seconds that the call takes, and its result."""
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def median_each(work, items):
    """The median seconds of one call an item."""
    return statistics.median(timed(work, item)[0] for item in items)


def medians_in_turn(works, *, repeats):
    """Each work's median seconds. They take turns, so that a slow spell affects them all.

    Every timed call follows an untimed one, so none pays for the previous work's use of the caches.
    """
    seconds = {name: [] for name in works}
    for _ in range(repeats):
        for name, work in works.items():
            work()
            seconds[name].append(timed(work)[0])
    return {name: statistics.median(each) for name, each in seconds.items()}
