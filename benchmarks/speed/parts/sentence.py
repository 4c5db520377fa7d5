"""One sentence through a loaded model, against spaCy."""

from benchmarks.speed import texts
from benchmarks.speed.bench import PRECISIONS
from benchmarks.speed.table import Result, Row, in_milliseconds, times

MOST = 3


def measure(bench):
    sentences, warm = texts.news_sentences()[: bench.size(None, quick=12)], bench.size(100, quick=4)
    request = {"warm_up": sentences[:warm], "texts": sentences[warm:]}
    ours, plain = (
        bench.work("relweave_prediction.one_by_one", precision=precision, **request)
        for precision in PRECISIONS
    )
    theirs = bench.peer(
        "sentence", lambda: bench.work("spacy_prediction.one_by_one", peer=True, **request)
    )
    row = Row(
        *("One sentence through the loaded shipped model", "spaCy `en_core_web_sm`"),
        *(in_milliseconds(ours), in_milliseconds(theirs)),
        ratio=f"{times(ours / theirs)} its time",
        fp32=f"{times(plain / theirs)} its time",
        target=f"at most {MOST}x",
        met=ours / theirs <= MOST,
    )
    note = f"The median of {len(request['texts'])} news sentences, once each, after {warm} others."
    return Result([row], note, {"relweave": ours, "fp32": plain, "spacy": theirs})
