#!/usr/bin/env bash
# Usage: light_includes.sh COMPILER FLAGS... Header-only, no program in tests/packaging/light may include a
# file whose path holds a word from its "Needs no" lines, nor any part of the default model.
set -euo pipefail
status=0
for program in "$(dirname "$0")"/../packaging/light/*.cpp; do
  included=$("$@" -M "$program" | tr ' ' '\n' | sed -nE 's,.*/(bquad/|boost/|fftw3\.h),\1,p')
  grep -q 'kernels/radial.ipp' <<<"$included" || { echo "$program was not read header-only" && exit 1; }
  for word in ensemble/ analysis/ active/ $(sed -n 's|^// Needs no: ||p' "$program"); do
    if grep -F -- "$word" <<<"$included"; then
      echo "${program##*/} includes those, but needs no $word"
      status=1
    fi
  done
done
exit $status
