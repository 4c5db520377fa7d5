"""The GNN classifier: one graph encoder for each subspace, pooled and joined into one head."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from relweave.graphs.builder import Graphs, build
from relweave.graphs.families import ranges
from relweave.graphs.forest import NONE
from relweave.graphs.pruning import arguments_only, prune
from relweave.nn.device import Batch
from relweave.nn.dropout import Dropout
from relweave.nn.encoders.base import Sentences
from relweave.nn.geometric import geometric
from relweave.nn.gnn import GraphEncoder
from relweave.nn.transfer import Axes
from relweave.relations.attributes import ABSENT
from relweave.relations.base import Classifier
from relweave.relations.instances import Instances
from relweave.relations.layouts import LAYOUTS, Shared

DEPTHS = {"entity": 0, "unigram": 0, "bigram": 1, "trigram": 2}
"""The edges that a message travels, for each order of features."""
_STEPS = np.array([1, 2, 3, 4, 6, 9, 14, 22])
_PLACES = 2 * len(_STEPS) + 3
"""Before, in and after an argument; then a phrase between the arguments, and one outside."""


class GNNClassifier(Classifier):
    """The head reads both arguments and, from each graph, their two nodes and its maximum.

    With no subspace selected, the arguments are all that it reads.
    """

    precision = torch.float32
    """That of the graph layers where no autocast sets it."""

    def __init__(
        self,
        *,
        pairs: str,
        layer: str,
        layers: int | None,
        width: int,
        head_width: int,
        dropout: float,
        positions: bool = False,
        threshold: float = 0,
        **shared: Any,
    ) -> None:
        super().__init__(**shared)
        self.layout, self.threshold = LAYOUTS[pairs], threshold
        self.chunk_words = self.layout.chunk_words
        self.reads_words = "word" in self.attributes.values
        self.dropout = Dropout(dropout)
        self.values = nn.Embedding(len(self.attributes), width, padding_idx=ABSENT)
        self.argument_tags = nn.Embedding(4, width)
        self.word = nn.Linear(self.input_width, width)
        self.positions = nn.Embedding(2 * _PLACES, width) if positions else None
        with torch.no_grad():
            self.values.weight *= 0.2
            self.argument_tags.weight *= 0.2
            if self.positions:
                self.positions.weight *= 0.2
        self.graphs = nn.ModuleDict(
            {
                name: GraphEncoder(
                    layer, width=width, depth=DEPTHS[order] if layers is None else layers
                )
                for name, order in self.features.items()
            }
        )
        self.head = nn.Sequential(
            nn.Linear(2 * (self.input_width + width) + 3 * width * len(self.features), head_width),
            nn.GELU(),
            Dropout(dropout),
            nn.Linear(head_width, len(self.classes)),
        )

    def axes(self) -> Axes:
        return {"values": (self.attributes.meanings,), "head.3": (self.classes.meanings,)}

    def prepare(self, instances: Instances, encode: Callable[[Sentences], Batch]) -> Batch:
        """The tensors of some pairs. If they need their own pass, its inputs are under `marked`."""
        layout = self.layout(
            instances, typed=len(self.attributes.values.get("entity_type", [])) > 1
        )
        starts, ends = layout.arguments().reshape(-1, 2).T
        owners, slots = ranges(starts, ends)
        batch = _tensors(
            pairs=instances.pairs,
            entities=self.attributes.of_mentions(instances.mentions),
            argument_slots=slots,
            argument_owners=owners,
            argument_sizes=ends - starts,
            allowed=self.classes.allowed(instances.mentions, instances.pairs),
        )
        # Each word's part of speech and other attributes, and each phrase's label.
        tags, lexical = (
            of(instances.forest) for of in (self.attributes.of_tags, self.attributes.of_words)
        )
        lexical = np.pad(lexical, ((0, len(tags) - len(lexical)), (0, 0)), constant_values=ABSENT)
        batch["tags"] = torch.from_numpy(np.column_stack([tags, lexical]))
        for subspace in self.graphs:
            batch[subspace] = self._prepare_graphs(instances, subspace, layout)
        if layout.sentences is not None:
            batch["marked"] = encode(layout.sentences)
        return batch

    def forward(self, words: Tensor, batch: Batch) -> Tensor:
        """Class scores, `[pairs, classes]`, from `[sentences, words, width]` vectors."""
        device = words.device.type
        mixed = torch.is_autocast_enabled(device)
        dtype = torch.get_autocast_dtype(device) if mixed else self.precision
        # Each batch has its own number of nodes, and bf16 on a CPU builds a kernel for each shape.
        with torch.autocast(device, enabled=False):
            words = self.dropout(words.flatten(0, 1).float())
            if not self.reads_words:
                words = torch.zeros_like(words)
            count = len(batch["pairs"])
            entities = self.values(batch["entities"]).sum(1)
            spans = words.new_zeros(2 * count, words.size(1)).index_add_(
                0, batch["argument_owners"], words.index_select(0, batch["argument_slots"])
            )
            parts = [
                spans / batch["argument_sizes"][:, None],
                entities.index_select(0, batch["pairs"].flatten()),
            ]
            # Row 0 is for the nodes that are no word, or no argument's head.
            tables = [
                nn.functional.pad(self.word(words), (0, 0, 1, 0)),
                nn.functional.pad(entities, (0, 0, 1, 0)),
                self.values(batch["tags"]).sum(1),
                self.argument_tags.weight,
                *(self.positions.weight.chunk(2) if self.positions else ()),
            ]
            table = torch.cat(tables)
            firsts = torch.tensor([0, *accumulate(map(len, tables[:-1]))]).to(words.device)
            for subspace, encoder in self.graphs.items():
                graphs = batch[subspace]
                x = nn.functional.embedding_bag(graphs["rows"] + firsts, table, mode="sum")
                x = encoder(x, graphs["edge_index"], dtype)
                parts += [
                    x.index_select(0, graphs["heads"]),
                    geometric.global_max_pool(x, graphs["pair"], count),
                ]
            logits = self.head(torch.cat([part.view(count, -1) for part in parts], dim=1))
            return logits.masked_fill(~batch["allowed"], -torch.inf)

    def _prepare_graphs(self, instances: Instances, subspace: str, layout: Shared) -> Batch:
        graphs = prune(build(instances.forest, instances.pairs, subspace), subspace, self.pruning)
        if self.features[subspace] == "entity":
            graphs = arguments_only(graphs)
        tagged = graphs.argument * (graphs.word != NONE)
        slots = np.where(graphs.word == NONE, 0, layout.slots(graphs.pair, graphs.word) + 1)
        rows = [slots, graphs.mention + 1, graphs.tag, graphs.argument]
        if self.positions:
            rows.append(_places(graphs, instances.forest.mention_spans[instances.pairs]))
        return _tensors(
            rows=np.column_stack(rows),  # [nodes, tables]: what adds up to each node's vector
            edge_index=graphs.edge_index,
            pair=graphs.pair,
            heads=np.column_stack([np.flatnonzero(tagged & bit) for bit in (1, 2)]).ravel(),
        )


def _places(graphs: Graphs, spans: np.ndarray) -> np.ndarray:
    """`[nodes, 2]`: each word's distance from either argument, in steps that widen."""
    word, (starts, ends) = graphs.word[:, None], spans[graphs.pair].transpose(2, 0, 1)
    distances = word - word.clip(starts, ends - 1)
    steps = np.searchsorted(_STEPS, abs(distances), side="right") * np.sign(distances)
    phrases = _PLACES - 1 - graphs.enclosed[:, None]
    return np.where(word == NONE, phrases, steps + len(_STEPS))


def _tensors(**arrays: np.ndarray) -> Batch:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
