"""From a corpus and a recipe to a run folder. The only user of Lightning."""
