"""Building a batch of instance graphs, against one PyG `Data` for each pair and graph."""

from benchmarks.speed.table import Result, faster, in_milliseconds

WORK = "Building a batch of instance graphs"
BATCH = 32


def measure(bench):
    repeats = bench.size(9, quick=1)
    found = bench.work(
        "graphs.compare", sentences=bench.size(None, quick=BATCH), batch=BATCH, repeats=repeats
    )
    ours, theirs, ready = (found[name] / found["batches"] for name in ("ours", "theirs", "ready"))
    against = "A PyG `Data` for each pair, then `Batch.from_data_list`"
    same = "The same node and edge counts"
    rows = [
        faster(WORK, against, ours, theirs, show=in_milliseconds, target=20, accuracy=same),
        faster("The same", "Only those two, from ready tensors", ours, ready, show=in_milliseconds),
    ]
    note = (
        f"All three graphs of {found['pairs']:,} pairs in CoNLL04's parsed test sentences, "
        f"{BATCH} sentences a batch; medians of {repeats}. Both sides start from the parses."
    )
    return Result(rows, note, found)
