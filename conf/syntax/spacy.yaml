kind: spacy
model: null  # an installed spaCy pipeline, or its folder
