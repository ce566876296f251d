#pragma once

#include <algorithm>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/guards/tails.hpp>
#include <bquad/measures/copula.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <vector>

namespace bquad::detail {

/// Whether its quantiles still move far out, where those of a bounded law have reached its end.
inline bool has_tail(const Marginal& law) {
  constexpr double least_growth = 0.1;
  const auto range = [&](double score) { return at_score(law, score) - at_score(law, -score); };
  return !local_law(law).has_atoms() && range(5) > (1 + least_growth) * range(3);
}

BQUAD_INLINE double tail_variance(const Matrix& x, const AnyMeasure& measure,
                                  FunctionRef<Prediction(const Points&)> predict) {
  std::vector<Index> axes = every_row(x.cols());
  std::erase_if(axes, [&](Index axis) {
    const Marginal* law = measure.marginal(axis);
    return law == nullptr || !has_tail(*law);
  });
  if (axes.empty()) {
    return 0;
  }
  const WeightedPoints set = many_even_points(measure, tuning::tail_probes, 0);
  double variance = 0;
  for (const Index axis : axes) {
    for (const double side : {-1, 1}) {
      const double last = (side * x.col(axis)).maxCoeff();
      std::vector<Index> beyond = every_row(set.points.rows());
      std::erase_if(beyond, [&](Index row) { return side * set.points(row, axis) <= last; });
      const double mass = static_cast<double>(beyond.size()) / tuning::tail_probes;
      beyond.resize(std::min<std::size_t>(beyond.size(), tuning::most_tail_points));
      if (!beyond.empty()) {
        variance += square(tuning::tail_inflation * mass *
                           predict(select_rows(set.points, beyond)).sd.mean());
      }
    }
  }
  return variance;
}

}  // namespace bquad::detail
