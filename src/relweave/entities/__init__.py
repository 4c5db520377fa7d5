"""Finding mentions: examples to tags, the taggers, and tags back to mentions."""
