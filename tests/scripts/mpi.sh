#!/usr/bin/env bash
# Usage: mpi.sh EXAMPLE BQUAD_SAMPLE HOST_RANKS. Any number of ranks must give one process's answer.
set -euo pipefail
example=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_NUM_THREADS=1
run() { timeout 120 mpirun --oversubscribe --mca btl self,vader --mca plm isolated -n "$@" </dev/null; }

run 3 "$3"

# Three files, so that the fourth rank has none.
"$2" --n 30000 --dim 2 --kernel rbf --lengthscale 0.2 --noise-variance 0.01 >"$scratch/all" 2>/dev/null
for part in 0 1 2; do
  awk -v part=$part 'NR == 1 || NR % 3 == part' "$scratch/all" >"$scratch/$part.csv"
done

for method in equispaced nystrom ssbq; do
  whole=$(run 1 "$example" $method "$scratch/all")
  for ranks in 1 2 4; do
    shared=$(run $ranks "$example" $method "$scratch"/?.csv)
    echo "$method on $ranks: $shared"
    [[ $shared == *"from 30000 rows, with 0 warnings" ]]
    awk '{ exit !(($1 - $10)^2 < 1e-18 && ($3 - $12)^2 < 1e-18 && $3 > 5e-4 && $3 < 7e-4) }' <<<"$whole $shared"
  done
done

echo "0.5,0.5,oops" >>"$scratch/1.csv"
if run 4 "$example" ssbq "$scratch"/?.csv 2>"$scratch/errors"; then
  echo "a bad file was accepted"
  exit 1
fi
[[ $(grep -c 'stops: on rank 1: .*"oops" is not a number' "$scratch/errors") == 4 ]]
