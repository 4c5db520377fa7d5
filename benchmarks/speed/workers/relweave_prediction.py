"""A relweave model through its Python interface."""

from functools import partial

import torch

import relweave
from benchmarks.speed.workers.clock import median_each, timed
from relweave.nn.streams import in_streams


def pipe(*, model, precision, warm_up, workloads):
    """Each workload's seconds and predictions."""
    pipeline = _warmed(model, precision, warm_up)
    results = {}
    for name, texts in workloads.items():
        seconds, documents = timed(_annotate, pipeline, texts)
        results[name] = {"seconds": seconds, "predictions": [_record(each) for each in documents]}
    return results


def pipe_and_replay(*, precision, warm_up, texts):
    """The shipped model's seconds, and those of its transformers alone on the inputs they got."""
    pipeline, calls = _warmed(None, precision, warm_up), []

    def keep(network, arguments, keywords):
        calls.append((network, arguments, keywords, torch.is_autocast_enabled("cpu")))

    owners = (pipeline.extractor, getattr(pipeline.syntax, "parser", None))
    networks = {owner.encoder.transformer for owner in owners if owner is not None}
    hooks = [each.register_forward_pre_hook(keep, with_kwargs=True) for each in networks]
    seconds, _ = timed(_annotate, pipeline, texts)
    for hook in hooks:
        hook.remove()
    replay = partial(in_streams, _replay, calls, wanted=pipeline.extractor.is_int8)
    return {"seconds": seconds, "encoders": timed(replay)[0] if calls else None}


def accuracy(*, precision, gold, texts):
    """The shipped model's scores on the file `gold`, and the names that it finds in `texts`."""
    pipeline = relweave.load(precision=precision, device="cpu")
    return {
        "metrics": pipeline.evaluate(relweave.read(gold))[0],
        "names": [
            [(m.start, m.end, m.label) for m in document.mentions if m.named]
            for document in pipeline.pipe(texts)
        ],
    }


def one_by_one(*, precision, warm_up, texts):
    """The median seconds of a call of the shipped model."""
    pipeline = relweave.load(precision=precision, device="cpu")
    median_each(pipeline, warm_up)
    return median_each(pipeline, texts)


def _warmed(model, precision, warm_up):
    pipeline = relweave.load(model, precision=precision, device="cpu")
    _annotate(pipeline, warm_up)
    return pipeline


def _annotate(pipeline, texts):
    return list(pipeline.pipe(texts))


def _replay(call):
    network, arguments, keywords, autocast = call
    with torch.autocast("cpu", enabled=autocast):
        network(*arguments, **keywords)


def _record(document):
    return {
        "mentions": [(m.start, m.end, m.label) for m in document.mentions],
        "relations": [(each.head, each.tail, each.label) for each in document.relations],
    }
