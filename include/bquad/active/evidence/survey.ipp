#pragma once

#include <algorithm>
#include <bquad/active/evidence/survey.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>

namespace bquad::detail {

BQUAD_INLINE Survey::Survey(std::shared_ptr<const StandardMeasure> measure)
    : prior(std::move(measure)), points(0, prior->dimension()) {
  for (Index axis = 0; axis < dimension(); ++axis) {
    if (const Marginal* law = prior->original().marginal(axis);
        law != nullptr && local_law(*law).family == LocalLaw::Family::uniform) {
      flat_axes.push_back(axis);
    }
  }
}

BQUAD_INLINE std::vector<Index> Survey::rows_above(double height) const {
  return rows_where(size(), [&](Index row) { return heights[row] > height; });
}

BQUAD_INLINE void Survey::add(const Matrix& x, const Vector& values) {
  if (x.rows() == 0) {
    return;
  }
  const Matrix u = prior->from_user(x);
  points = stack_rows(points, u);
  log_likelihoods = join(log_likelihoods, values);
  prior_heights_ = join(prior_heights_, prior->log_densities(u));
  heights = log_likelihoods + prior_heights_;
  mark_shared_values();
}

BQUAD_INLINE void Survey::mark_shared_values() {
  transform_entries(heights, [](double height) {
    return height < evidence::beyond_any_likelihood ? -infinity : height;
  });
  floor = -infinity;
  const std::vector<Index> order = ascending_order(log_likelihoods);
  const double top = log_likelihoods[order.back()];
  for (auto first = order.begin(), last = first; first != order.end(); first = last) {
    const double value = log_likelihoods[*first];
    // A chain repeats its rows, and symmetry makes pairs, so it takes three separate points.
    std::vector<Index> separate;
    for (; last != order.end() && log_likelihoods[*last] == value; ++last) {
      if (separate.size() < 3 && std::none_of(separate.begin(), separate.end(), [&](Index row) {
            return point(row) == point(*last);
          })) {
        separate.push_back(*last);
      }
    }
    if (separate.size() == 3 &&
        (first == order.begin() || value < top - evidence::sentinel_depth)) {
      floor = first == order.begin() && value > evidence::beyond_any_likelihood ? value : floor;
      std::for_each(first, last, [&](Index row) { heights[row] = -infinity; });
    }
  }
}

}  // namespace bquad::detail
