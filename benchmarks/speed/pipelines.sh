#!/bin/sh
# Put spaCy's English pipelines in a folder that can go on PYTHONPATH: pipelines.sh PYTHON FOLDER
set -eu
python=$1
folder=$2

if command -v micromamba > /dev/null; then
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    micromamba create --yes --quiet --no-deps --prefix "$scratch/env" --channel conda-forge \
        spacy-model-en_core_web_sm=3.8.0 spacy-model-en_core_web_md=3.8.0
    mkdir -p "$folder"
    find "$scratch/env" -name 'en_core_web_*' -prune -exec cp -R {} "$folder" \;
elif "$python" -c 'import en_core_web_sm' 2> /dev/null; then
    mkdir -p "$folder"
else
    echo "The benchmark needs spaCy's en_core_web_sm. Install micromamba, which takes it from" >&2
    echo "conda-forge, or run: $python -m spacy download en_core_web_sm" >&2
    echo "Then run make bench again." >&2
    exit 1
fi
