"""The shipped model on raw news, against spaCy and against its own bare encoders."""

from statistics import median

from benchmarks.shipped import CLASS_OF
from benchmarks.speed import texts
from benchmarks.speed.bench import PRECISIONS, RELWEAVE
from benchmarks.speed.table import Result, Row, as_speed, f1_text, faster, in_seconds

WORK = "Shipped model, raw news to entities and relations"
AGAINST = "spaCy `en_core_web_sm`, one process"
BATCH_SIZES = (2, 8, 32, 256)


def measure(bench):
    articles = texts.news(2020)[: bench.size(None, quick=2)]
    request = {"warm_up": texts.news(2019)[: bench.size(8, quick=1)], "texts": articles}
    named = texts.corpus("conll04").test[: bench.size(None, quick=16)]
    ours, plain = (
        bench.work("relweave_prediction.pipe_and_replay", precision=precision, **request)
        | _accuracy(bench, precision, named)
        for precision in PRECISIONS
    )
    theirs = bench.peer("news", lambda: _spacy(bench, request, named))
    words, peer = texts.count_words(articles), theirs["seconds"]
    whole, start = _command(bench, articles)

    compared = {"show": as_speed(words), "target": 1}
    python = faster(f"{WORK}: `pipe`", AGAINST, ours["seconds"], peer, **compared)
    python.fp32 = faster("", "", plain["seconds"], peer, **compared).ratio
    python.accuracy = (
        f"Names {ours['names']:.1f} (fp32: {plain['names']:.1f}); {theirs['names']:.1f}"
    )
    work = f"The same: `relweave extract`, apart from {in_seconds(start)} of start-up"
    command = faster(work, AGAINST, max(whole - start, 0.01), peer, **compared)
    python.target = command.target = "1x; the goal is 2x"
    note = (
        f"Wikinews 2020: {len(articles)} articles, {words:,} words between spaces for both. spaCy "
        f"runs its whole pipeline in batches of {theirs['batch_size']}, the fastest of "
        f"{BATCH_SIZES} on other articles, and finds no relations. Start-up is the whole command "
        "on one sentence. Names is the F1 of people, organisations and places in CoNLL04's test "
        "split, where an overlap matches. On model-labelled news, relweave scores "
        f"{f1_text(ours['f1'])} (fp32: {f1_text(plain['f1'])}). The encoders' inputs are recorded "
        "in the timed pass and replayed alone, on as many cores."
    )
    measured = {"relweave": ours, "fp32": plain, "spacy": theirs, "words": words}
    return Result(
        [python, command, _share(ours, plain)], note, measured | {"command": whole, "start": start}
    )


def _share(ours, plain):
    row = Row("The same: `pipe`", "Its encoders' bare forward passes", target="60% or more")
    if ours["encoders"] is None or plain["encoders"] is None:
        row.ours, row.met = "no encoder was called as a module", False
        return row
    share, plain_share = (each["encoders"] / each["seconds"] for each in (ours, plain))
    row.ours = f"{in_seconds(ours['seconds'])}, encoders {in_seconds(ours['encoders'])}"
    row.ratio, row.fp32, row.met = f"{share:.0%}", f"{plain_share:.0%}", share >= 0.6
    return row


def _command(bench, articles):
    """The seconds of the whole command on the articles, and on one sentence."""

    def extract(name, documents):
        path = texts.save(documents, bench.path("inputs", f"{name}.jsonl"))
        return bench.run(*RELWEAVE, "extract", path, "--out", bench.path("outputs", path.name)).end

    starts = [extract("one", [each]) for each in texts.SENTENCES[: bench.size(3, quick=1)]]
    return extract("news", articles), median(starts)


def _accuracy(bench, precision, named):
    gold = texts.corpus("news").test[: bench.size(None, quick=1)]
    found = bench.work(
        "relweave_prediction.accuracy",
        precision=precision,
        gold=texts.save(gold, bench.path("inputs", "labelled-news.jsonl")),
        texts=[document.text for document in named],
    )
    return {"f1": texts.f1s(found["metrics"]), "names": _names_f1(named, found["names"])}


def _spacy(bench, request, named):
    def seconds(**request):
        return bench.work("spacy_prediction.pipe", peer=True, **request)

    trial = {"warm_up": request["warm_up"], "texts": texts.news(2019)[-bench.size(48, quick=1) :]}
    sizes = BATCH_SIZES[: bench.size(None, quick=1)]
    size = min(sizes, key=lambda size: seconds(batch_size=size, **trial))
    found = bench.work("spacy_prediction.names", peer=True, texts=[each.text for each in named])
    return {
        "batch_size": size,
        "seconds": seconds(batch_size=size, **request),
        "names": _names_f1(named, found),
    }


def _names_f1(documents, predictions):
    """An overlap of the same class is a match, and each gold mention matches once."""
    right = total = 0
    for document, spans in zip(documents, predictions, strict=True):
        gold = [mention for mention in document.mentions if mention.label in CLASS_OF]
        found = [span for span in spans if span[2] in CLASS_OF]
        total += len(gold) + len(found)
        for start, end, label in found:
            same = (each for each in gold if CLASS_OF[each.label] == CLASS_OF[label])
            if match := next((m for m in same if m.start < end and start < m.end), None):
                gold.remove(match)
                right += 1
    return 200 * right / total
