"""The kinds of tagger."""

from relweave.entities.base import Tagger
from relweave.entities.crfsuite import CRFSuiteTagger
from relweave.entities.neural import CRFTagger, SoftmaxTagger, TwoStepTagger

TAGGERS: dict[str, type[Tagger]] = {
    "crf": CRFTagger,
    "two_step": TwoStepTagger,
    "softmax": SoftmaxTagger,
    "crfsuite": CRFSuiteTagger,
}
