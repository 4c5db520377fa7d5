"""The taggers: word vectors in, mentions with probabilities out."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from relweave.document import Mention
from relweave.entities.tags import flat, legal_tags, tag_count, to_spans, to_tags
from relweave.example import Example, Placed
from relweave.nn.batching import length_mask, padded
from relweave.nn.crf import ConstrainedCRF
from relweave.nn.device import Batch
from relweave.nn.dropout import Dropout
from relweave.store import Spec


class CRFTagger(nn.Module):
    """Tags the words. With `named`, a second output judges whether each mention is a name."""

    def __init__(self, *, labels: list[str], named: bool, dropout: float, input_width: int) -> None:
        super().__init__()
        self.labels = labels
        self.numbers = {label: number for number, label in enumerate(labels)}
        self.dropout = Dropout(dropout)
        self.emissions = nn.Linear(input_width, tag_count(len(labels)))
        self.naming = nn.Linear(input_width, 1) if named else None
        self.crf = ConstrainedCRF(legal_tags(len(labels)))

    @staticmethod
    def survey(examples: Sequence[Example]) -> Spec:
        """The constructor's arguments that come from the training data."""
        mentions = [placed.mention for example in examples for placed in example.mentions]
        return {
            "labels": sorted({mention.label for mention in mentions}),
            "named": any(mention.named is not None for mention in mentions),
        }

    def collate(self, examples: Sequence[Example]) -> Batch:
        tags, named = [], []
        for example in examples:
            kept = flat(example.mentions)
            spans = [(each.start, each.end, self.numbers[each.mention.label]) for each in kept]
            tags.append(to_tags(len(example.words), spans))
            named.append([0] * len(example.words))
            for start, end, mention, _ in kept:
                named[-1][start:end] = [{True: 1, False: -1, None: 0}[mention.named]] * (
                    end - start
                )
        lengths = torch.tensor([len(row) for row in tags])
        return {"tags": padded(tags), "named": padded(named), "lengths": lengths}

    def loss(self, words: Tensor, batch: Batch) -> Tensor:
        """The negative log likelihood of a sentence's tags; `words` is `[batch, words, width]`."""
        words = self.dropout(words)
        mask = length_mask(batch["lengths"], words.size(1))
        total = self._tag_loss(self.emissions(words), batch["tags"], mask)
        if self.naming is not None:
            margins = self.naming(words)[..., 0] * batch["named"]
            total = total + (nn.functional.softplus(-margins) * (batch["named"] != 0)).sum()
        return total / len(words)

    def find(self, words: Tensor, examples: Sequence[Example]) -> list[list[Placed]]:
        """Each example's mentions. A score is the probability of that very span and label."""
        lengths = torch.tensor([len(example.words) for example in examples])
        decoded = self.crf.decode_segments(
            self.emissions(words), length_mask(lengths, words.size(1))
        )
        spans = to_spans(decoded.paths)
        columns = (column.tolist() for column in (*spans, decoded.probability(*spans[:3])))
        naming = None if self.naming is None else self.naming(words)[..., 0].tolist()
        found: list[list[Placed]] = [[] for _ in examples]
        for row, first, last, label, score in zip(*columns, strict=True):
            offsets = examples[row].offsets
            named = None if naming is None else sum(naming[row][first : last + 1]) > 0
            mention = Mention(
                offsets[first][0], offsets[last][1], self.labels[label], named, round(score, 4)
            )
            found[row].append(Placed(first, last + 1, mention))
        return found

    def _tag_loss(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        return -self.crf(emissions, tags, mask)


class SoftmaxTagger(CRFTagger):
    """The baseline: each word is trained alone. Decoding still keeps to legal sequences."""

    def __init__(self, *, labels: list[str], named: bool, dropout: float, input_width: int) -> None:
        super().__init__(labels=labels, named=named, dropout=dropout, input_width=input_width)
        for transitions in self.crf.parameters():
            transitions.requires_grad_(False).zero_()

    def _tag_loss(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        losses = nn.functional.cross_entropy(emissions.transpose(1, 2), tags, reduction="none")
        return (losses * mask).sum()


TAGGERS: dict[str, type[CRFTagger]] = {"crf": CRFTagger, "softmax": SoftmaxTagger}
