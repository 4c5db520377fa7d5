from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, get_ident

import pytest
import torch

from relweave.errors import InputError
from relweave.nn.streams import in_streams


@pytest.fixture(autouse=True)
def _two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_items_run_side_by_side_on_one_thread_each_and_come_back_in_order():
    both = Barrier(2, timeout=60)

    def work(item):
        both.wait()
        return item, torch.get_num_threads(), torch.is_inference_mode_enabled()

    assert in_streams(work, range(6), wanted=True) == [(item, 1, True) for item in range(6)]


@pytest.mark.parametrize(("count", "wanted"), [(0, True), (1, True), (3, False)])
def test_otherwise_the_caller_does_the_work(count, wanted):
    found = in_streams(
        lambda _: (get_ident(), torch.is_inference_mode_enabled()), range(count), wanted=wanted
    )
    assert found == [(get_ident(), True)] * count


def test_an_error_reaches_the_caller_and_later_threads_keep_their_cores():
    def work(item):
        raise InputError(f"item {item}")

    with pytest.raises(InputError, match="item 0"):
        in_streams(work, range(4), wanted=True)
    with ThreadPoolExecutor(1) as later:
        assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == 2
