#!/usr/bin/env bash
# Usage: packaging.sh BUILD_DIR WAY... Builds and runs tests/packaging/outside as another project would, each way:
# installed, missing-dependency, exported, installed-compiled, subdirectory, fetch, pkg-config, plain, archive, debian.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "$1")
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
sources=("$root"/tests/packaging/outside/{main,own_types}.cpp)

# Usage: write_project HOW_TO_FIND_BQUAD. `compiled` has fast maths, `mixed` has one file in each
# mode, and `wider` has one that aligns Eigen's arrays as another instruction set would. `joined` is
# header-only in one file, which halves the time.
write_project() {
  rm -rf project && mkdir project
  cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(outside CXX)
$1
add_library(main OBJECT "${sources[0]}")
target_link_libraries(main PRIVATE bquad::bquad)
foreach(program IN ITEMS compiled header_only joined mixed wider)
  add_executable(\${program} EXCLUDE_FROM_ALL "${sources[1]}")
endforeach()
target_link_libraries(header_only PRIVATE main bquad::bquad)
target_sources(joined PRIVATE "${sources[0]}")
target_link_libraries(joined PRIVATE bquad::bquad)
set_target_properties(joined PROPERTIES UNITY_BUILD ON)
foreach(program IN ITEMS compiled mixed wider)
  target_link_libraries(\${program} PRIVATE bquad::compiled)
endforeach()
target_link_libraries(mixed PRIVATE main)
target_sources(compiled PRIVATE "${sources[0]}")
target_compile_options(compiled PRIVATE -Ofast)
target_sources(wider PRIVATE "${sources[0]}")
target_compile_definitions(wider PRIVATE EIGEN_MAX_ALIGN_BYTES=64)
END
}

build_outside() { cmake --build project/build --parallel 2 --target "$1"; }
run_outside() { build_outside "$1" >/dev/null && "project/build/$1"; }

with_cmake() {
  write_project "$1"
  cmake -S project -B project/build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}" >/dev/null
  run_outside joined
  # Anything that is not inline would be defined twice in a program of two files.
  [[ -z $(find project/build/CMakeFiles/joined.dir -name '*.o' -exec nm -C {} + | grep ' [BDRT] bquad::') ]]
  # The user gets none of our programs, flags or developer dependencies, and no bodies unasked.
  [[ -z $(find project/build -name 'libbquad*') ]]
  [[ $(cat project/build/{compile_commands.json,CMakeCache.txt} | grep -cE -- '-march|-Werror|-Wall|Catch2|CLI11|examples/') == 0 ]]
}

also_compiled() {
  run_outside header_only
  run_outside compiled
  run_outside mixed
  build_outside wider >log 2>&1 && exit 1
  grep -q BuildBquadWithTheSameMarchAndEigenFlags log
}

by_hand() { c++ -std=c++20 "${sources[@]}" "$@" -o main && ./main; }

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
    exported)
      # A library with bquad in its tree installs both, and a third project finds them.
      mkdir parent && cat >parent/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(parent CXX)
add_subdirectory("$root" bquad)
foreach(mode IN ITEMS bquad compiled)
  add_library(with_\${mode} INTERFACE)
  target_link_libraries(with_\${mode} INTERFACE bquad::\${mode})
  install(TARGETS with_\${mode} EXPORT parent)
endforeach()
install(EXPORT parent NAMESPACE parent:: DESTINATION share)
export(EXPORT parent NAMESPACE parent::)
END
      cmake -S parent -B parent/build >/dev/null
      cmake --install parent/build --prefix alone >/dev/null
      [[ $(find alone -type f) == alone/share/parent.cmake ]]
      cmake -S parent -B parent/build -DBQUAD_INSTALL=ON >/dev/null
      cmake --install parent/build --prefix both >/dev/null
      write_project "find_package(bquad REQUIRED)
include($scratch/both/share/parent.cmake)
file(WRITE \${CMAKE_BINARY_DIR}/third.cpp \"#include <bquad/core/types.hpp>\nint main() {}\")
add_executable(third \${CMAKE_BINARY_DIR}/third.cpp)
target_link_libraries(third PRIVATE parent::with_bquad)"
      cmake -S project -B project/build -DCMAKE_PREFIX_PATH="$scratch/both" >/dev/null
      run_outside third
      ;;
    installed-compiled)
      from_prefix moved
      also_compiled
      ;;
    subdirectory)
      with_cmake "add_subdirectory(\"$root\" bquad)"
      also_compiled
      ;;
    fetch)
      with_cmake "include(FetchContent)
FetchContent_Declare(bquad GIT_REPOSITORY \"file://$root\" GIT_TAG $(git -C "$root" rev-parse HEAD))
FetchContent_MakeAvailable(bquad)"
      also_compiled
      ;;
    pkg-config)
      read -ra flags < <(PKG_CONFIG_PATH=moved/share/pkgconfig pkg-config --cflags --libs bquad)
      by_hand "${flags[@]}"
      ;;
    plain)
      flags=(-I"$root/include" -I/usr/include/eigen3 -lfftw3_threads -lfftw3)
      by_hand "${flags[@]}"
      echo '#include <bquad/implementation.hpp>' >bquad.cpp
      by_hand -DBQUAD_COMPILED bquad.cpp "${flags[@]}"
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
