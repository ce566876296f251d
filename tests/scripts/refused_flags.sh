#!/usr/bin/env bash
# Usage: refused_flags.sh COMPILER FLAGS... A flag under which bquad cannot be right gives one error.
set -euo pipefail
compiler=("$@")

# Usage: refused HEADER ADVICE FLAGS...
refused() {
  errors=$("${compiler[@]}" "${@:3}" -E -o /dev/null -x c++ - <<<"#include <bquad/$1>" 2>&1 | grep 'error:' || true)
  [[ $(wc -l <<<"$errors") == 1 && $errors == *"bquad: "*"$2"* ]] || { echo "${*:3} gave: $errors" && exit 1; }
}

for flag in -ffast-math -Ofast -ffinite-math-only; do
  refused bquad.hpp "link bquad::compiled" $flag
  refused implementation.hpp "-fno-fast-math -fno-rounding-math for the file" $flag
done
if "${compiler[@]}" -frounding-math -dM -E -x c++ /dev/null | grep __ROUNDING_MATH__ >/dev/null; then
  refused bquad.hpp -fno-rounding-math -frounding-math
fi
refused bquad.hpp "Remove -fno-exceptions" -fno-exceptions
errors=$("${compiler[@]}" -fsingle-precision-constant -fsyntax-only -x c++ - <<<'#include <bquad/core/host_flags.hpp>' 2>&1 || true)
[[ $errors == *"Remove -fsingle-precision-constant"* || $errors == *"not supported"* ]]
refused bquad.hpp "-fno-rtti" -fno-rtti
refused bquad.hpp EIGEN_RUNTIME_NO_MALLOC -DEIGEN_NO_MALLOC
