#pragma once

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <bquad/core/errors.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace bquad::detail {

#ifdef EIGEN_USE_LAPACKE

BQUAD_INLINE Eigensystem symmetric_eigensystem(Matrix a) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(a);
  require<std::runtime_error>(solver.info() == Eigen::Success, "the eigensolver did not converge");
  return {solver.eigenvalues(), solver.eigenvectors()};
}

#else

// In two steps, with the reflections undone here, since that compiles in a quarter of the time.
BQUAD_INLINE Eigensystem symmetric_eigensystem(Matrix a) {
  mirror_lower(a);
  const double unit = std::max(largest_magnitude(a), std::numeric_limits<double>::min());
  transform_entries(a, [&](double entry) { return entry / unit; });
  const Eigen::Tridiagonalization<Matrix> reduced(a);
  const Matrix& reflections = reduced.packedMatrix();
  const Index n = a.rows();
  Eigen::SelfAdjointEigenSolver<Matrix> solver;
  solver.computeFromTridiagonal(diagonal_of(reflections),
                                tabulate(n - 1, [&](Index i) { return reflections(i + 1, i); }));
  require<std::runtime_error>(solver.info() == Eigen::Success, "the eigensolver did not converge");
  a = solver.eigenvectors();
  const Vector coefficients = reduced.householderCoefficients();
  Vector normal(n);
  for (Index step = n - 2; step >= 0; --step) {
    const Index size = n - 1 - step;
    std::copy_n(column_of(reflections, step) + step + 1, size, normal.data());
    normal[0] = 1;
    for (Index column = 0; column < n; ++column) {
      double* const part = &a(step + 1, column);
      add_multiple(part, -coefficients[step] * dot(normal.data(), part, size), normal.data(), size);
    }
  }
  return {unit * solver.eigenvalues(), std::move(a)};
}

#endif

}  // namespace bquad::detail
