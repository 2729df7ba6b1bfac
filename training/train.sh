#!/usr/bin/env bash
# Trains the tagger on from the shipped weights. Run it again to resume. README.md lists what it needs.
set -euo pipefail

if [ $# -lt 3 ]; then
  echo "usage: train.sh WORK_FOLDER POSTS_FOLDER SPACY_MODELS_FOLDER [STEPS [SHARDS]]" >&2
  exit 2
fi
mkdir -p "$1/debian"
WORK=$(realpath "$1") POSTS=$(realpath "$2") SPACY_MODELS=$(realpath "$3")
export WORK POSTS SPACY_MODELS
# Otherwise each step hands its memory back to the system, which halves the speed.
export MALLOC_MMAP_THRESHOLD_=1000000000 MALLOC_TRIM_THRESHOLD_=2000000000

packages=(
  mecab-ipadic enamdict debian-handbook wordnet-base hunspell-en-med hunspell-pl hunspell-ru
  wdutch wfrench witalian wngerman wportuguese wspanish
)
if [ ! -d "$WORK/debian/usr" ]; then
  (cd "$WORK/debian" && apt-get download "${packages[@]}" && for each in *.deb; do dpkg -x "$each" .; done)
fi
cd "$(dirname "$0")"
for step in annotated harmless conversations teach lexicon senses; do python "$step.py"; done
python generate.py "${5:-8}"
python train.py "${4:-30000}"
cp "$WORK"/weights/*.bin ../libs/pii/assets/
