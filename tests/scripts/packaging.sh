#!/usr/bin/env bash
# Usage: packaging.sh BUILD_DIR WAY... Builds and runs the quickstart as an outside project, each way:
# installed, missing-dependency, subdirectory, fetch, pkg-config, plain, archive, debian.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "$1")
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
quickstart=$root/examples/library/quickstart.cpp

check() { [[ $("$1") == 0.99666* ]]; }

write_project() {
  rm -rf project && mkdir project
  cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(outside CXX)
$1
add_executable(main "$quickstart")
target_link_libraries(main PRIVATE bquad::bquad)
END
}

with_cmake() {
  write_project "$1"
  cmake -S project -B project/build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}" >/dev/null
  cmake --build project/build >/dev/null
  check project/build/main
  # The user gets none of our programs, flags or developer dependencies.
  [[ $(grep -c '"file"' project/build/compile_commands.json) == 1 ]]
  [[ $(cat project/build/{compile_commands.json,CMakeCache.txt} | grep -cE -- '-march|-Werror|-Wall|Catch2|CLI11') == 0 ]]
}

from_prefix() { with_cmake "find_package(bquad 0.1 REQUIRED)" -DCMAKE_PREFIX_PATH="$scratch/$1"; }

with_programs() {
  from_prefix "$1"
  "$1/bin/bquad-integrate" --version >/dev/null
}

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first moved

for way in "$@"; do
  case $way in
    installed) with_programs moved ;;
    missing-dependency)
      write_project "find_package(bquad REQUIRED)"
      cmake -S project -B project/build -DCMAKE_PREFIX_PATH="$scratch/moved" -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON >log 2>&1 && exit 1
      grep -q libeigen3-dev log
      ;;
    subdirectory) with_cmake "add_subdirectory(\"$root\" bquad)" ;;
    fetch)
      with_cmake "include(FetchContent)
FetchContent_Declare(bquad GIT_REPOSITORY \"file://$root\" GIT_TAG $(git -C "$root" rev-parse HEAD))
FetchContent_MakeAvailable(bquad)"
      ;;
    pkg-config)
      read -ra flags < <(PKG_CONFIG_PATH=moved/share/pkgconfig pkg-config --cflags --libs bquad)
      c++ -std=c++20 "$quickstart" "${flags[@]}" -o main
      check ./main
      ;;
    plain)
      c++ -std=c++20 -I"$root/include" -I/usr/include/eigen3 "$quickstart" -lfftw3_threads -lfftw3 -o main
      check ./main
      ;;
    archive)
      cpack --config "$build/CPackConfig.cmake" -G TGZ -B packages >/dev/null
      mkdir archive && tar -xf packages/*.tar.gz -C archive --strip-components 1
      with_programs archive
      ;;
    debian)
      cpack --config "$build/CPackConfig.cmake" -G DEB -B packages >/dev/null
      dpkg-deb --field packages/*.deb Depends | grep -q libfftw3-dev
      dpkg-deb --extract packages/*.deb debian
      with_programs debian/usr
      ;;
    *) echo "unknown way: $way" >&2 && exit 2 ;;
  esac
  echo "$way: works"
done
