#pragma once

#include <algorithm>
#include <bquad/core/numbers.hpp>
#include <stdexcept>
#include <string>

namespace bquad {

BQUAD_INLINE Numbers::Numbers(std::initializer_list<double> values)
    : Numbers(std::vector(values)) {}

// Through an Eigen map, GCC warns falsely of a vector load past a short list's end.
BQUAD_INLINE Numbers::Numbers(const std::vector<double>& values) : values_(values.size()) {
  std::copy(values.begin(), values.end(), values_.data());
}

namespace detail {

BQUAD_INLINE Vector broadcast(std::string_view name, const Vector& values, Index size) {
  if (values.size() == 1) {
    return Vector::Constant(size, values[0]);
  }
  require(values.size() == size, name, " has ", values.size(), " values, but must have 1",
          size == 1 ? "" : text(" or ", size));
  return values;
}

BQUAD_INLINE Vector require_each(std::string_view name, const Numbers& numbers,
                                 double (*check)(std::string_view, double)) {
  const Vector& values = numbers.values();
  require(values.size() > 0, name, " is empty, but must hold at least one value");
  Index index = 0;
  try {
    for (; index < values.size(); ++index) {
      check(name, values[index]);
    }
  } catch (const std::invalid_argument&) {
    // The indexed name is built only for the entry that fails.
    check(values.size() == 1 ? std::string(name) : text(name, "[", index, "]"), values[index]);
  }
  return values;
}

BQUAD_INLINE Vector normalised_weights(const Numbers& weights, Index count) {
  Vector values =
      broadcast("weights", require_each("weights", weights, require_non_negative), count);
  require(values.maxCoeff() > 0, "weights are all zero, but at least one must be positive");
  values /= values.maxCoeff();
  values /= values.sum();
  return values;
}

BQUAD_INLINE Vector join(const Vector& head, const Vector& tail) {
  Vector joined(head.size() + tail.size());
  std::copy_n(tail.data(), tail.size(), std::copy_n(head.data(), head.size(), joined.data()));
  return joined;
}

}  // namespace detail
}  // namespace bquad
