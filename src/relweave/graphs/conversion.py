"""One kind of tree from the other, for sources of syntax that give only one."""

from dataclasses import replace

from relweave.syntax import ROOT, Phrase, Syntax, top_down

# The phrase that a head projects, by the start of its Penn or universal tag.
_PROJECTIONS = {
    ("N", "PRP", "PRO", "CD"): "NP",
    ("V", "MD", "AUX"): "VP",
    ("JJ", "ADJ"): "ADJP",
    ("RB", "ADV"): "ADVP",
    ("IN", "TO", "ADP"): "PP",
}
# A short form of Collins's (1999) head rules. For each phrase: whether to search its children from
# the right, and what their labels should start with, in order of preference.
_Rule = tuple[bool, list[tuple[str, ...]]]
_CLAUSE: _Rule = (False, [("TO", "MD", "VB"), ("VP",), ("S",), ("ADJP",), ("NP",)])
_NOUN: _Rule = (True, [("NN", "POS", "NX", "NML"), ("NP",), ("CD", "PRP", "JJ", "QP")])
_HEAD_RULES: dict[str, _Rule] = {
    **dict.fromkeys(("S", "SQ", "SINV", "SBARQ", "VP"), _CLAUSE),
    **dict.fromkeys(("NP", "NPB", "NX", "NML", "WHNP"), _NOUN),
    **dict.fromkeys(("PP", "WHPP"), (False, [("IN", "TO"), ("VB",)])),
    "SBAR": (False, [("WH", "IN"), ("S",)]),
    "ADJP": (True, [("JJ", "VBN", "VBG"), ("ADJP",)]),
    "ADVP": (True, [("RB",)]),
}


def complete(syntax: Syntax, length: int) -> Syntax:
    """Syntax with tags and both trees. With no tree at all, the sentence is one flat phrase."""
    if syntax.pos and syntax.heads and syntax.phrases:
        return syntax
    pos = syntax.pos or [""] * length
    if syntax.heads:
        heads, phrases = syntax.heads, syntax.phrases or _project(syntax.heads, pos)
    elif syntax.phrases:
        heads, phrases = _percolate(syntax.phrases, pos), syntax.phrases
    else:
        heads, phrases = [*range(1, length), ROOT], [Phrase(0, length, "X")]
    return replace(syntax, pos=pos, heads=heads, phrases=phrases)


def _project(heads: list[int], pos: list[str]) -> list[Phrase]:
    """A phrase for the root, and for each head whose descendants stand together."""
    starts, ends, sizes = list(range(len(heads))), list(range(1, len(heads) + 1)), [1] * len(heads)
    phrases = []
    for word in reversed(top_down(heads)):
        head = heads[word]
        if head == ROOT or 1 < sizes[word] == ends[word] - starts[word]:
            labels = (label for tags, label in _PROJECTIONS.items() if pos[word].startswith(tags))
            phrases.append(Phrase(starts[word], ends[word], next(labels, "X")))
        if head != ROOT:
            starts[head], ends[head] = min(starts[head], starts[word]), max(ends[head], ends[word])
            sizes[head] += sizes[word]
    return sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end))


def _percolate(phrases: list[Phrase], pos: list[str]) -> list[int]:
    """Each child's head word depends on that of the phrase's head child."""
    heads = [ROOT] * len(pos)
    # The largest finished node that starts at each word: its end, its label and its head word.
    nodes = [(word + 1, tag, word) for word, tag in enumerate(pos)]
    for start, end, label in reversed(phrases):
        children = [nodes[start]]
        while children[-1][0] < end:
            children.append(nodes[children[-1][0]])
        from_right, preferences = _HEAD_RULES.get(label, (False, []))
        candidates = (
            word
            for wanted in preferences
            # Of several noun phrases the first is the head, as in an apposition.
            for _, child, word in children[:: -1 if from_right and wanted != ("NP",) else 1]
            if child.startswith(wanted)
        )
        head = next(candidates, children[-1 if from_right else 0][2])
        for _, _, word in children:
            if word != head:
                heads[word] = head
        nodes[start] = (end, label, head)
    return heads
