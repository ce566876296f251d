# Shared by the run scripts. Everything here prints to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${BQUAD_BUILD_DIR:-$root/build}

program_packages=(g++ make cmake libeigen3-dev libfftw3-dev libboost-dev libxsimd-dev
  libcli11-dev nlohmann-json3-dev libcsv-dev libhowardhinnant-date-dev
  libcurl4-openssl-dev)

# Installs whichever of these Debian packages are missing; elsewhere it lists them.
install_packages() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so make sure that you have the equivalents of: $*" >&2
    return
  fi
  local missing=() package elevate=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || elevate=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${elevate[@]}" apt-get update -qq </dev/null >&2
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

configure() {
  cmake -S "$root" -B "$build" --log-level=WARNING "$@" </dev/null >&2
}

build_targets() {
  cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$@" </dev/null >&2
}

# Usage: use_python_packages NAME PIP_ARGUMENTS... Puts an ignored environment on the PATH.
use_python_packages() {
  local environment=$root/.venv/$1
  [[ -x $environment/bin/pip ]] || python3 -m venv "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check "${@:2}" >&2
  PATH=$environment/bin:$PATH
}

cuda_toolkit() { dirname "$(dirname "$(realpath "$(command -v nvcc)")")"; }
