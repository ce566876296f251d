#!/usr/bin/env bash
# Usage: compile_errors.sh SOURCE COMPILER FLAGS...
set -euo pipefail
source_file=$1
shift
errors=$("$@" -fsyntax-only "$source_file" 2>&1 | grep 'error:' || true)
mapfile -t expected < <(sed -n 's|^  bq::.*;  // ||p' "$source_file")
for message in "${expected[@]}"; do
  [[ $(grep -cF "bquad: $message" <<<"$errors") == 1 ]] || { echo "not given exactly once: $message"; exit 1; }
done
[[ $(wc -l <<<"$errors") == "${#expected[@]}" ]] || { printf 'further errors:\n%s\n' "$errors"; exit 1; }
