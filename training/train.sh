#!/usr/bin/env bash
# Trains the tagger and puts its files in libs/pii/assets. README.md lists what it needs.
set -euo pipefail

if [ $# -lt 4 ]; then
  echo "usage: train.sh WORK_FOLDER ANNOTATED_FOLDER VOCAB_FOLDER VOCAB_FOLDER" >&2
  exit 2
fi
here=$(dirname "$0")
work=$1
annotated=$2
shift 2

mkdir -p "$work"
python "$here/vectors.py" "$work" "$@"
python "$here/synthetic.py" "$work"
for step in generate teach corpus distil gates; do
  python "$here/$step.py" "$work" "$annotated"
done
if [ -z "${SCALE:-}" ]; then
  cp "$work"/{common-words,rare-words}.bin "$here/../libs/pii/assets/"
  cp "$work/gated-network.bin" "$here/../libs/pii/assets/network.bin"
fi
