"""relweave's CRF and pytorch-crf, on the same scores and tags, in one thread."""

from functools import partial

import torch
import torchcrf

from benchmarks.speed.workers.clock import medians_in_turn
from relweave.entities.tags import legal_tags
from relweave.nn.crf import ConstrainedCRF


def compare(*, classes, batch, words, repeats):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    legal = legal_tags(classes)
    ours, theirs = ConstrainedCRF(legal), torchcrf.CRF(len(legal.start), batch_first=True)
    with torch.no_grad():  # The same distribution, so that the results can be compared.
        for name, allowed in zip(("start_", "", "end_"), legal, strict=True):
            weights = getattr(ours, f"{name}transitions").masked_fill(~allowed, -1e4)
            getattr(theirs, f"{name}transitions").copy_(weights)
    emissions = torch.randn(batch, words, len(legal.start), requires_grad=True)
    mask = torch.ones(batch, words, dtype=torch.bool)
    tags = torch.tensor(ours.decode(torch.randn_like(emissions), mask))

    def learn(crf):
        return torch.autograd.grad(-crf(emissions, tags, mask), [emissions, *crf.parameters()])

    @torch.inference_mode()
    def decode(crf):
        return crf.decode(emissions, mask)

    torch.testing.assert_close(learn(ours)[0], learn(theirs)[0], atol=1e-3, rtol=0)
    if decode(ours) != decode(theirs):
        raise RuntimeError("The two CRFs decode different tags.")
    # The peer is timed without constraints, as it is used: exp is slower where it underflows.
    theirs.reset_parameters()
    crfs = {"ours": ours, "theirs": theirs}
    return {
        work.__name__: medians_in_turn(
            {name: partial(work, crf) for name, crf in crfs.items()}, repeats=repeats
        )
        for work in (learn, decode)
    }
