#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/errors.hpp>
#include <bquad/core/hints.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

#ifdef EIGEN_USE_LAPACKE
#include <Eigen/Eigenvalues>
#endif

namespace bquad::detail {

#ifdef EIGEN_USE_LAPACKE

BQUAD_INLINE Eigensystem symmetric_eigensystem(Matrix a) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(a);
  require<std::runtime_error>(solver.info() == Eigen::Success, "the eigensolver did not converge");
  return {solver.eigenvalues(), solver.eigenvectors()};
}

#else

/// Householder's reduction of the lower triangle (Golub and Van Loan, algorithm 8.3.1). Each
/// reflection is I - coefficient v v', and its v takes the place of the column that it clears.
struct TridiagonalForm {
  explicit TridiagonalForm(Matrix a)
      : normals(std::move(a)), subdiagonal(normals.rows() - 1), coefficients(subdiagonal.size()) {
    for (Index step = 0; step < subdiagonal.size(); ++step) {
      const Index size = subdiagonal.size() - step;
      double* const v = &normals(step + 1, step);
      const double head = std::exchange(v[0], 1);
      const double rest = dot(v + 1, v + 1, size - 1);
      const bool is_clear = rest <= std::numeric_limits<double>::min();
      subdiagonal[step] = is_clear ? head : (head >= 0 ? -1 : 1) * std::sqrt(head * head + rest);
      coefficients[step] = is_clear ? 0 : (subdiagonal[step] - head) / subdiagonal[step];
      if (!is_clear) {
        std::for_each(v + 1, v + size, [&](double& entry) { entry /= head - subdiagonal[step]; });
        reflect_both_sides(step + 1, v, coefficients[step]);
      }
    }
  }

  Matrix normals;  // below the form's own diagonal
  Vector subdiagonal;
  Vector coefficients;

 private:
  void reflect_both_sides(Index first, const double* v, double coefficient) {
    using simd::Pack;
    const Index size = normals.rows() - first;
    Vector image = Vector::Zero(size);
    double* const w = image.data();
    for (Index j = 0; j < size; ++j) {
      const double* const column = &normals(first + j, first + j);
      w[j] += coefficient * dot(column, v + j, size - j);
      add_multiple(w + j + 1, coefficient * v[j], column + 1, size - j - 1);
    }
    add_multiple(w, -coefficient / 2 * dot(w, v, size), v, size);
    for (Index j = 0; j < size; ++j) {
      double* const column = &normals(first + j, first + j);
      simd::transform_all(
          size - j, column,
          [v_j = v[j], w_j = w[j]](Pack entry, Pack v_i, Pack w_i) {
            return entry - v_i * w_j - w_i * v_j;
          },
          column, v + j, w + j);
    }
  }
};

/// Of a column and the next.
struct PlaneRotation {
  Index column;
  double cos;
  double sin;
};

/// The product of the reflections and the rotations so far. Its rows are independent, so they are
/// kept in strips, each of which takes many steps while it is in the cache.
class EigenvectorStrips {
 public:
  explicit EigenvectorStrips(const TridiagonalForm& form)
      : size_(form.normals.rows()), strips_(Matrix::Zero(height * size_, ceil_div(size_, height))) {
    for (Index row = 0; row < size_; ++row) {
      strips_(row * height + row % height, row / height) = 1;
    }
    for_each_strip(size_ * size_, [&](double* strip) {
      for (Index first = 1; first < size_; ++first) {
        reflect(strip + first * height, &form.normals(first, first - 1), size_ - first,
                form.coefficients[first - 1]);
      }
    });
  }

  void rotate(const std::vector<PlaneRotation>& rotations) {
    for_each_strip(std::ssize(rotations), [&](double* strip) {
      for (const auto [column, cos, sin] : rotations) {
        double* const left = strip + column * height;
        BQUAD_UNROLL(8)
        for (Index i = 0; i < height; i += simd::width) {
          const Pack x = simd::load(left + i);
          const Pack y = simd::load(left + height + i);
          simd::store(cos * x - sin * y, left + i);
          simd::store(sin * x + cos * y, left + height + i);
        }
      }
    });
  }

  [[nodiscard]] Matrix columns(const std::vector<Index>& order) const {
    return tabulate(size_, size_, [&](Index row, Index column) {
      return strips_(order[column] * height + row % height, row / height);
    });
  }

 private:
  using Pack = simd::Pack;
  static constexpr Index packs = 8;  // enough to keep the pipelines full
  static constexpr Index height = packs * simd::width;

  void for_each_strip(Index steps, FunctionRef<void(double*)> body) {
    parallel_for(strips_.cols(), static_cast<double>(steps) * static_cast<double>(size_) / 16,
                 [&](Index strip) { body(column_of(strips_, strip)); });
  }

  static void reflect(double* columns, const double* v, Index count, double coefficient) {
    std::array<Pack, packs> sums;
    sums.fill(Pack(0.0));
    for (Index j = 0; j < count; ++j) {
      BQUAD_UNROLL(8)
      for (Index p = 0; p < packs; ++p) {
        sums[p] += simd::load(columns + j * height + p * simd::width) * v[j];
      }
    }
    for (Index j = 0; j < count; ++j) {
      const Pack share(coefficient * v[j]);
      BQUAD_UNROLL(8)
      for (Index p = 0; p < packs; ++p) {
        double* const entries = columns + j * height + p * simd::width;
        simd::store(simd::load(entries) - sums[p] * share, entries);
      }
    }
  }

  Index size_;
  Matrix strips_;  // a column for each
};

/// One implicit QR step with Wilkinson's shift, on the rows from `first` to `last` of a tridiagonal
/// matrix (Golub and Van Loan, algorithm 8.3.2).
inline void chase_bulge(Vector& diagonal, Vector& subdiagonal, Index first, Index last,
                        std::vector<PlaneRotation>& rotations) {
  const double half_gap = (diagonal[last - 1] - diagonal[last]) / 2;
  const double link = subdiagonal[last - 1];
  const double shift =
      diagonal[last] -
      link * (link / (half_gap + (half_gap >= 0 ? 1 : -1) * std::hypot(half_gap, link)));
  double kept = diagonal[first] - shift;
  double bulge = subdiagonal[first];
  for (Index k = first; k < last && bulge != 0; ++k) {
    const double length = std::hypot(kept, bulge);
    const double c = kept / length;
    const double s = -bulge / length;
    rotations.push_back({k, c, s});
    if (k > first) {
      subdiagonal[k - 1] = length;
    }
    const double upper = s * diagonal[k] + c * subdiagonal[k];
    const double lower = s * subdiagonal[k] + c * diagonal[k + 1];
    diagonal[k] =
        c * (c * diagonal[k] - s * subdiagonal[k]) - s * (c * subdiagonal[k] - s * diagonal[k + 1]);
    diagonal[k + 1] = s * upper + c * lower;
    kept = subdiagonal[k] = c * upper - s * lower;
    if (k + 1 < last) {
      bulge = -s * subdiagonal[k + 1];
      subdiagonal[k + 1] *= c;
    }
  }
}

/// Leaves the eigenvalues on the diagonal. The entries are at most about 1.
inline void diagonalise_tridiagonal(Vector& diagonal, Vector subdiagonal,
                                    EigenvectorStrips& vectors) {
  constexpr Index most_steps_per_row = 30;
  constexpr Index steps_at_a_time = 32;
  const auto splits_above = [&](Index row) {
    const double size = std::sqrt(std::abs(diagonal[row - 1]) + std::abs(diagonal[row]));
    double& link = subdiagonal[row - 1];
    link = std::abs(link) <= epsilon * size + std::numeric_limits<double>::min() ? 0 : link;
    return link == 0;
  };
  std::vector<PlaneRotation> rotations;
  for (Index last = diagonal.size() - 1, steps = 0; last > 0;) {
    Index first = last;
    while (first > 0 && !splits_above(first)) {
      --first;
    }
    if (first == last) {
      --last;
      continue;
    }
    require<std::runtime_error>(++steps <= most_steps_per_row * diagonal.size(),
                                "the eigensolver did not converge");
    chase_bulge(diagonal, subdiagonal, first, last, rotations);
    if (steps % steps_at_a_time == 0) {
      vectors.rotate(rotations);
      rotations.clear();
    }
  }
  vectors.rotate(rotations);
}

BQUAD_INLINE Eigensystem symmetric_eigensystem(Matrix a) {
  mirror_lower(a);
  const double unit = std::max(largest_magnitude(a), std::numeric_limits<double>::min());
  transform_entries(a, [&](double entry) { return entry / unit; });
  const TridiagonalForm form(std::move(a));
  EigenvectorStrips vectors(form);
  Vector values = diagonal_of(form.normals);
  diagonalise_tridiagonal(values, form.subdiagonal, vectors);
  const std::vector<Index> order = ascending_order(values);
  return {tabulate(values.size(), [&](Index i) { return unit * values[order[i]]; }),
          vectors.columns(order)};
}

#endif

}  // namespace bquad::detail
