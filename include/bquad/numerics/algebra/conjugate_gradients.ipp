#pragma once

#include <algorithm>
#include <bquad/core/function_ref.hpp>
#include <bquad/numerics/algebra/conjugate_gradients.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE IterativeSolution conjugate_gradients(FunctionRef<Vector(const Vector&)> matrix,
                                                   FunctionRef<Vector(const Vector&)> precondition,
                                                   Vector residual, double tolerance,
                                                   int most_steps) {
  Vector x = Vector::Zero(residual.size());
  Vector direction = precondition(residual);
  const double start = residual.dot(direction);
  double size = start;
  // It has stalled if so many steps do not gain a digit.
  constexpr int patience = 300;
  double mark = start;
  for (int step = 0, marked = 0;
       step < std::min(most_steps, marked + patience) && size > square(tolerance) * start; ++step) {
    if (100 * size < mark) {
      mark = size;
      marked = step;
    }
    const Vector image = matrix(direction);
    const double length = size / direction.dot(image);
    if (!(length > 0)) {  // rounding has made the matrix indefinite
      break;
    }
    x += length * direction;
    residual -= length * image;
    const Vector next = precondition(residual);
    const double earlier = std::exchange(size, residual.dot(next));
    direction = next + size / earlier * direction;
  }
  return {x, start > 0 ? std::sqrt(size / start) : 0};
}

}  // namespace bquad::detail
