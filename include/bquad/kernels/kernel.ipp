#pragma once

#include <bquad/core/errors.hpp>
#include <bquad/kernels/kernel.hpp>

namespace bquad::detail {

BQUAD_INLINE Vector values_of(const std::vector<Parameter>& parameters) {
  Vector values(std::ssize(parameters));
  for (Index i = 0; i < values.size(); ++i) {
    values[i] = parameters[i].value;
  }
  return values;
}

BQUAD_INLINE void append_per_axis(std::vector<Parameter>& parameters, Parameter::Role role,
                                  const Vector& values) {
  for (Index axis = 0; axis < values.size(); ++axis) {
    parameters.push_back({role, values[axis], axis});
  }
}

BQUAD_INLINE void require_parameter_count(const Vector& values, Index count) {
  require(values.size() == count, "values has ", values.size(), " entries, but the kernel has ",
          count, " parameters");
}

}  // namespace bquad::detail
