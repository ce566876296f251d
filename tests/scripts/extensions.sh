#!/usr/bin/env bash
# What a compiler without GNU extensions or POSIX, such as MSVC, would see must use neither.
set -euo pipefail
cd "$(dirname "$0")/../.."
# bquad-run needs POSIX, and says so.
seen=$(find include examples -name '*.[hic]pp' ! -path '*/runner/*' -print0 | xargs -0 cat include/bquad/core/hints.hpp |
  sed -E 's/^#(include|pragma|error)/\1/; s/__has_include\([^)]*\)/1/' |
  cpp -x c++ -std=c++20 -undef -nostdinc -w -P -D_WIN32)
grep -q 'class Surrogate' <<<"$seen"
! grep -E '__asm|__attribute|__builtin|__int128|gnu::|pragma GCC|unistd|dlfcn|<sys/|ssize_t|M_PI|from_chars|\b(near|far) =' <<<"$seen"
