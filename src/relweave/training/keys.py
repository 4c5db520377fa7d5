"""Which settings make a model, and which only say where a run goes and how it is watched."""

from typing import Any

_INCIDENTAL = ("out", "overwrite", "resume", "score_test", "logger", "sweep", "trainer.workers")


def is_incidental(key: str) -> bool:
    return key in _INCIDENTAL or key.partition(".")[0] in _INCIDENTAL


def essential(config: dict[str, Any]) -> dict[str, Any]:
    """The settings that the model depends on, by their dotted keys."""
    flat: dict[str, Any] = {}
    for section, own in config.items():
        inner = isinstance(own, dict)
        flat |= {f"{section}.{key}": own[key] for key in own} if inner else {section: own}
    return {key: value for key, value in flat.items() if not is_incidental(key)}
