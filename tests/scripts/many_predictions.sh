#!/usr/bin/env bash
# Usage: many_predictions.sh BQUAD_INTEGRATE. A million points take no more memory than a tenth of them.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
awk 'BEGIN { print "x,y"; for (i = 0; i < 20; ++i) print i / 19 "," (i / 19)^2 }' >"$scratch/runs.csv"

# Usage: peak_kib PROGRAM ROWS FLAGS...
peak_kib() {
  lines=$(awk -v rows="$2" 'BEGIN { print "x"; for (i = 0; i < rows; ++i) print i / rows }' |
    env time -f %M -o "$scratch/peak" "$1" "$scratch/runs.csv" --measure 'uniform(0,1)' --predict - "${@:3}" 2>/dev/null | wc -l)
  ((lines > $2)) && cat "$scratch/peak"
}

for flag in --seed=0 --json; do
  few=$(peak_kib "$1" 100000 $flag)
  many=$(peak_kib "$1" 1000000 $flag)
  echo "$flag: $few KiB, and $many KiB"
  ((many < few + 2048))
done
