#!/usr/bin/env bash
# Usage: memory_limit.sh USERS_PROGRAM BQUAD_INTEGRATE. Both answer with little address space.
set -euo pipefail
export OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
ulimit -v 250000
timeout 120 "$1"
awk 'BEGIN { for (i = 0; i <= 200; ++i) print i / 200 "," exp(i / 200) }' |
  timeout 120 "$2" - --measure 'uniform(0,1)' | grep -q 'estimate *1.71828'
