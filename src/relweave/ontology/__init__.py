"""Ontologies: the classes of mention, the relations that may join them, and corpora's labels."""

from relweave.ontology.model import Ontology
from relweave.ontology.reading import load_ontology

__all__ = ["Ontology", "load_ontology"]
