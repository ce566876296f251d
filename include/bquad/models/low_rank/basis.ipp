#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/low_rank/basis.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <stdexcept>

namespace bquad::detail {

BQUAD_INLINE void Sums::move_shift(double to) {
  const double change = shift - to;
  add_multiple(values.data(), change, ones.data(), ones.size());
  squares += change * (2 * total + change * weight);
  total += change * weight;
  shift = to;
}

BQUAD_INLINE void Sums::add(Sums other) {
  if (count == 0) {
    *this = std::move(other);
  } else if (other.count > 0) {
    other.move_shift(shift);
    gram += other.gram;
    values += other.values;
    ones += other.ones;
    count += other.count;
    weight += other.weight;
    total += other.total;
    squares += other.squares;
  }
}

BQUAD_INLINE std::optional<RidgeSolver> direct_solver(Matrix gram, double ridge) {
  add_to_diagonal(gram, ridge);
  const auto factor = shared_new<const CholeskyFactor>(std::move(gram));
  if (!factor->succeeded()) {
    return std::nullopt;
  }
  return RidgeSolver{[factor](const Matrix& b) { return factor->solve(b); }, factor};
}

BQUAD_INLINE Vector Basis::unexplained_variances(const Points& x,
                                                 const Matrix& /*features*/) const {
  return Vector::Zero(x.rows());
}

BQUAD_INLINE void Basis::summarise(const Points& x, const Matrix& strengths, Sums& sums) const {
  const Index count = size();
  // Lanes depend on the data alone, so the sums do not depend on the thread count.
  const Index lanes = std::clamp(x.rows() / std::max(Index{2048}, 4 * count), Index{1},
                                 Index{count > 1024 ? 2 : 8});
  const Index share = ceil_div(x.rows(), lanes);
  const bool weighted = std::any_of(column_of(strengths, 1), strengths.data() + strengths.size(),
                                    [](double precision) { return precision != 1; });
  std::vector<Matrix> parts(lanes);
  parallel_for(lanes, parallel_work, [&](Index lane) {
    Matrix& part = parts[lane] = Matrix::Zero(count, count + 2);
    const Index end = std::min((lane + 1) * share, x.rows());
    for_each_range(lane * share, end, block_rows, [&](Index first, Index rows) {
      Matrix block = features(x.middleRows(first, rows));
      for (Index column = 0; column < 2; ++column) {
        add_product(part.middleCols(count + column, 1), block, As::transposed,
                    strengths.block(first, column, rows, 1), As::is);
      }
      if (weighted) {
        block = scaled_rows(std::move(block), tabulate(rows, [&](Index i) {
                              return std::sqrt(strengths(first + i, 1));
                            }));
      }
      add_outer_product(part.leftCols(count), block, As::transposed);
    });
  });
  for (Index lane = 1; lane < lanes; ++lane) {
    add_multiple(parts[0].data(), 1, parts[lane].data(), parts[0].size());
  }
  sums.gram = Vector::Map(parts[0].data(), count * count);
  sums.values = copy_of_column(parts[0], count);
  sums.ones = copy_of_column(parts[0], count + 1);
}

BQUAD_INLINE NormalEquations Basis::equations(const Sums& sums) const {
  return {sums.values, sums.ones,
          [gram = Matrix(Matrix::Map(sums.gram.data(), size(), size()))](double ridge) {
            return direct_solver(gram, ridge);
          }};
}

BQUAD_INLINE Basis::Evaluator Basis::evaluator(const Matrix& coefficients) const {
  return [this, coefficients](const Points& x) {
    Matrix values = Matrix::Zero(x.rows(), coefficients.cols());
    parallel_ranges(x.rows(), block_rows, static_cast<double>(size()),
                    [&](Index first, Index rows) {
                      const Matrix block = features(x.middleRows(first, rows));
                      for (Index column = 0; column < values.cols(); ++column) {
                        add_product(values.block(first, column, rows, 1), block, As::is,
                                    coefficients.middleCols(column, 1), As::is);
                      }
                    });
    return values;
  };
}

BQUAD_INLINE Vector Basis::fingerprint() const {
  return join(join(Vector::Map(points.data(), points.size()), means.values),
              values_of(kernel.parameters()));
}

BQUAD_INLINE Sums summarise(const Basis& basis, const Points& x, const ConstBlock& y,
                            const Vector& precisions, const Progress& progress) {
  basis.require_within_reach(x);
  Sums all;
  for_each_range(0, x.rows(), basis.rows_at_once, [&](Index first, Index rows) {
    report(progress, "accumulating", first, x.rows());
    const Vector weights =
        tabulate(rows, [&](Index i) { return precisions.size() > 0 ? precisions[first + i] : 1; });
    const Vector shifted = tabulate(rows, [&](Index i) { return y(first + i, 0) - y(0, 0); });
    Matrix strengths(rows, 2);
    set_column(strengths, 0, shifted);
    set_column(strengths, 1, weights);
    multiply_entries(strengths.data(), weights.data(), rows);
    Sums sums{.count = static_cast<double>(rows),
              .weight = weights.sum(),
              .total = weights.dot(shifted),
              .squares = dot(strengths.data(), shifted.data(), rows),
              .shift = y(0, 0)};
    require<std::range_error>(is_finite(sums.squares),
                              "the squares of the values overflow; rescale them");
    basis.summarise(x.middleRows(first, rows), strengths, sums);
    all.add(std::move(sums));
  });
  return all;
}

}  // namespace bquad::detail
