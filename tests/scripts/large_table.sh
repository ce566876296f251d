#!/usr/bin/env bash
# Usage: large_table.sh BQUAD_INTEGRATE. A table too large to hold is streamed, from a file and a pipe.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Sorted by the first input, which a sample of the first rows would not survive. The average is 5/6.
awk 'BEGIN { srand(1); n = 1400000; print "a,b,y"
  for (i = 0; i < n; ++i) { a = (i + 0.5) / n; b = rand(); printf "%.7f,%.7f,%.5f\n", a, b, a + b * b + rand() - 0.5 } }' >"$scratch/large.csv"

check() {
  awk -F'[:,]' '/"mean"/ { mean = $2 } /"sd"/ { sd = $2 } /"n"/ { n = $2 } { print }
    END { exit !((mean - 5 / 6)^2 < 16 * sd^2 && sd > 2.3e-4 && sd < 2.6e-4 && n == 1400000) }' "$scratch/result"
}
for method in auto ssbq; do
  "$1" "$scratch/large.csv" --measure 'uniform(0,1)' --method $method --json --plot "$scratch/plot.svg" >"$scratch/result"
  check
  grep -q '"warnings": \[\]' "$scratch/result"
done
cat "$scratch/large.csv" | "$1" - --measure 'uniform(0,1)' --json >"$scratch/result"
check
grep -q single_pass "$scratch/result"
"$1" "$scratch/large.csv" --measure 'uniform(0,1)' --method fft 2>"$scratch/errors" && exit 1
grep -q 'use auto, ssbq' "$scratch/errors"
