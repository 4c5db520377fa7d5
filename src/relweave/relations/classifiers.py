"""The kinds of relation classifier."""

from relweave.relations.base import Classifier
from relweave.relations.gnn import GNNClassifier
from relweave.relations.sparse.kernel import TreeKernelClassifier
from relweave.relations.sparse.linear import LINEAR_CLASSIFIERS

CLASSIFIERS: dict[str, type[Classifier]] = {
    "gnn": GNNClassifier,
    **LINEAR_CLASSIFIERS,
    "tree_kernel": TreeKernelClassifier,
}
