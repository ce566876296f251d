#!/usr/bin/env bash
# Usage: pip.sh WAY... Installs the Python package as a user would, each way into a new environment:
# folder, git, archive, wheel. The wheel is also tried on an older processor.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

use_package() {
  user/bin/python -W error - <<'END'
import importlib.metadata, bquad
square = bquad.Uniform(0, [1, 1])
x = bquad.sobol_design(square, 32)
s = bquad.fit(x, x @ [1, 2], square)
assert abs(s.integral().mean - 1.5) < 1e-6 and "<svg" in s.report()
assert importlib.metadata.version("bquad") == bquad.__version__
assert {"py.typed", "_core.pyi", "LICENSE"} <= {file.name for file in importlib.metadata.files("bquad")}
END
}

for way in "$@"; do
  python3 -m venv --clear user
  case $way in
    folder) user/bin/pip install --quiet "$root/examples/python" ;;
    git) user/bin/pip install --quiet "git+file://$root@$(git -C "$root" rev-parse HEAD)#subdirectory=examples/python" ;;
    archive)
      user/bin/pip install --quiet build
      user/bin/python -m build --sdist --outdir . "$root/examples/python" >/dev/null
      user/bin/pip install --quiet bquad-*.tar.gz
      ;;
    wheel)
      user/bin/pip wheel --quiet --no-deps "$root/examples/python"
      user/bin/pip install --quiet bquad-*.whl
      if grep -qw avx2 /proc/cpuinfo; then
        qemu-x86_64 -cpu Nehalem user/bin/python -c 'import bquad' 2>log && exit 1
        grep -q 'ImportError.*BQUAD_NATIVE=OFF' log
      fi
      ;;
    *) echo "unknown way: $way" >&2 && exit 2 ;;
  esac
  use_package
  echo "$way: works"
done
