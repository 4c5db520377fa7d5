"""One small annotated text, as each tool saves it."""

import json

import relweave
from relweave.corpora.notices import collecting

TEXT = "Velm Rovers left Velm, and Zoë moved to Velm"
SPANS = [(0, 11, "team"), (0, 4, "town"), (27, 30, "person"), (40, 44, "town")]
LINKS = [(0, 1, "named_after"), (2, 3, "lives_in")]


def brat(text=TEXT, spans=SPANS, links=LINKS, quotes=None):
    quotes = quotes or [text[start:end] for start, end, _ in spans]
    lines = [f"T{n}\t{s[2]} {s[0]} {s[1]}\t{quotes[n]}" for n, s in enumerate(spans)]
    lines += [f"R{n}\t{label} Arg1:T{a} Arg2:T{b}" for n, (a, b, label) in enumerate(links)]
    return {"a.txt": text, "a.ann": "\n".join(lines) + "\n"}


def task(text=TEXT, spans=SPANS, links=LINKS, quotes=None):
    quotes = quotes or [text[start:end] for start, end, _ in spans]
    results = [
        {
            "id": f"m{n}",
            "type": "labels",
            "value": {"start": start, "end": end, "text": quotes[n], "labels": [label]},
        }
        for n, (start, end, label) in enumerate(spans)
    ]
    results += [
        {"type": "relation", "from_id": f"m{a}", "to_id": f"m{b}", "labels": [label]}
        for a, b, label in links
    ]
    return {"id": 7, "data": {"text": text}, "annotations": [{"result": results}]}


def label_studio(*arguments, **options):
    return {"a.json": json.dumps([task(*arguments, **options)], ensure_ascii=False)}


def doccano(text=TEXT, spans=SPANS, links=LINKS, quotes=None):
    entities = [
        {"id": n, "start_offset": start, "end_offset": end, "label": label}
        for n, (start, end, label) in enumerate(spans)
    ]
    relations = [{"from_id": a, "to_id": b, "type": label} for a, b, label in links]
    return lines({"text": text, "entities": entities, "relations": relations})


def prodigy(text=TEXT, spans=SPANS, links=LINKS, quotes=None):
    quotes = quotes or [text[start:end] for start, end, _ in spans]
    marked = [
        {"start": start, "end": end, "label": label, "text": quotes[n]}
        for n, (start, end, label) in enumerate(spans)
    ]
    relations = [{"head_span": marked[a], "child_span": marked[b], "label": r} for a, b, r in links]
    return lines({"text": text, "spans": marked, "relations": relations, "answer": "accept"})


TOOLS = [brat, label_studio, doccano, prodigy]


def lines(*records):
    return {"a.jsonl": "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)}


def save(folder, files, encoding="utf-8"):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content.encode(encoding))
    return folder


def load(folder, files, encoding="utf-8", **options):
    """The documents of these files, and the notices as text."""
    with collecting() as notices:
        documents = relweave.read(save(folder, files, encoding), **options)
    return documents, [str(notice).removeprefix(f"{folder}/") for notice in notices]


def spans_of(document):
    return [(mention.start, mention.end, mention.label) for mention in document.mentions]


def links_of(document):
    return [(relation.head, relation.tail, relation.label) for relation in document.relations]


def quotes_of(document):
    return [(document.quote(mention), mention.label) for mention in document.mentions]
