#pragma once

#include <bquad/active/evaluations.hpp>
#include <bquad/active/fresh_points.hpp>
#include <bquad/active/ledger.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/measures/any_measure.hpp>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE void require_batch(Index count) {
  require(count >= 1 && count <= most_batch, "count is ", count, ", but must be from 1 to ",
          most_batch);
}

BQUAD_INLINE void Ledger::expect(const Points& points) {
  require_points("x", points, x.cols());
  pending = stack_rows(pending, points);
}

BQUAD_INLINE Matrix Ledger::propose(const Matrix& wanted, const AnyMeasure& measure,
                                    std::uint64_t seed) {
  Matrix points = fresh_points_near(wanted, taken(), measure, seed);
  if (points.rows() == 0) {
    throw MeasureUsedUp();
  }
  expect(points);
  return points;
}

BQUAD_INLINE void Ledger::tell(const Points& points, const ConstBlock& values,
                               bool allows_minus_infinity) {
  require_points("x", points, x.cols());
  require(values.cols() == 1 && values.rows() == points.rows(), "x has ", points.rows(),
          " rows and y is ", values.rows(), " x ", values.cols(),
          ", but y must be a column with a value for each row");
  for (Index row = 0; row < points.rows(); ++row) {
    const double value = values(row, 0);
    if (!is_finite(value) && (!allows_minus_infinity || value != -infinity)) {
      fail("y is ", value, " in row ", row, ", at ", point_text(points.row(row).transpose()),
           ", but must be finite", allows_minus_infinity ? " or minus infinity" : "");
    }
  }
  x = stack_rows(x, points);
  y = join(y, values);
  finish(points);
}

BQUAD_INLINE void Ledger::tell_failed(const Points& points) {
  require_points("x", points, x.cols());
  failed = stack_rows(failed, points);
  finish(points);
}

BQUAD_INLINE void Ledger::finish(const Matrix& points) {
  const Vector distances = nearest_distances(pending, points);
  pending = select_rows(pending, rows_where(distances.array() > 0));
}

BQUAD_INLINE Matrix Ledger::taken() const { return stack_rows(stack_rows(x, failed), pending); }

}  // namespace bquad::detail
