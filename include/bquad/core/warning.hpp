#pragma once

#include <bquad/core/advice.hpp>
#include <cstddef>
#include <string>
#include <vector>

namespace bquad {

/// A reason to doubt a result that was returned all the same.
struct Warning {
  /// A short identifier for programs to test, such as "few_points". docs/reference.md lists them.
  std::string code{};
  /// What happened and what to do about it, for people to read.
  std::string message{};
  /// The parts of `message`, if that names options or rows. Otherwise it is empty.
  Advice advice{};
  /// The rows that it is about, counting from 0.
  std::vector<std::ptrdiff_t> rows{};

  bool operator==(const Warning&) const = default;
};

namespace detail {

/// A warning whose message is put together from its parts.
Warning advising(std::string code, Advice advice, std::vector<std::ptrdiff_t> rows = {});

/// Adds the warning unless one with its code is there already.
void warn(std::vector<Warning>& warnings, Warning warning);

void warn_all(std::vector<Warning>& warnings, const std::vector<Warning>& more);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/core/warning.ipp>
#endif
