#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/output/held_out_rows.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <span>

namespace bquad::detail {

BQUAD_INLINE HeldOutRows HeldOutRows::sorted() const {
  const std::vector<Index> order = ascending_order(predictions);
  HeldOutRows rows{
      {}, select_rows(values, order), select_rows(predictions, order), select_rows(sds, order)};
  for (const Index row : order) {
    rows.places.push_back(places[row]);
  }
  return rows;
}

BQUAD_INLINE double HeldOutRows::rank(double prediction) const {
  const double* const first = predictions.data();
  const auto [lower, upper] = std::equal_range(first, first + size(), prediction);
  if (lower != upper) {
    return static_cast<double>((lower - first) + (upper - first) - 1) / 2;
  }
  if (lower == first || lower == first + size()) {
    return lower == first ? 0 : static_cast<double>(size() - 1);
  }
  return static_cast<double>(lower - first) - (*lower - prediction) / (*lower - lower[-1]);
}

BQUAD_INLINE double HeldOutRows::blur(double rank) const {
  constexpr double sd_per_median = 1.48;  // of a normal error's size
  const auto count = static_cast<Index>(2 * std::sqrt(size()));
  const auto [first, last] = around(rank, count, 0.0, -1.0);  // by rank alone
  std::vector<double> sizes;
  for (Index row = first; row < last; ++row) {
    sizes.push_back(std::abs(error(row)));
  }
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::nth_element(sizes.begin(), middle, sizes.end());
  return tuning::donor_error_share * sd_per_median * *middle;
}

BQUAD_INLINE HeldOutRows::Window HeldOutRows::around(double rank, Index count, double prediction,
                                                     double blur) const {
  count = std::min(count, size());
  const Index first = std::clamp<Index>(std::lround(rank + 0.5 - static_cast<double>(count) / 2), 0,
                                        size() - count);
  const double* const begin = predictions.data();
  const Index low = std::lower_bound(begin, begin + size(), prediction - blur) - begin;
  const Index high = std::upper_bound(begin, begin + size(), prediction + blur) - begin;
  return low < high ? Window{std::min(first, low), std::max(first + count, high)}
                    : Window{first, first + count};
}

/// The least-squares slope of some rows' values on their predictions, drawn toward `prior` as far
/// as they leave it in doubt.
inline double shrunk_slope(const HeldOutRows& rows, std::span<const Index> chosen, double prior,
                           double scale) {
  const auto count = static_cast<double>(chosen.size());
  double x = 0;
  double y = 0;
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (const Index row : chosen) {
    const double dx = (rows.predictions[row] - rows.predictions[chosen[0]]) / scale;
    const double dy = (rows.values[row] - rows.values[chosen[0]]) / scale;
    x += dx;
    y += dy;
    xx += dx * dx;
    xy += dx * dy;
    yy += dy * dy;
  }
  xx -= x * x / count;
  xy -= x * y / count;
  yy -= y * y / count;
  if (count <= 2 || xx <= 0) {
    return prior;
  }
  const double variance = std::max(yy - xy * xy / xx, 0.0) / (count - 2) / xx;
  const double trust = square(tuning::slope_prior_sd) / (square(tuning::slope_prior_sd) + variance);
  return std::clamp(std::lerp(prior, xy / xx, trust), 0.0, tuning::greatest_slope);
}

BQUAD_INLINE Vector local_slopes(const HeldOutRows& rows, const std::vector<Index>& regimes,
                                 const Support& support, double scale) {
  std::vector<std::vector<Index>> members(support.regimes().size());
  for (Index row = 0; row < rows.size(); ++row) {
    members[regimes[row]].push_back(row);
  }
  Vector slopes = Vector::Zero(rows.size());
  for (Index regime = 0; regime < std::ssize(members); ++regime) {
    const std::vector<Index>& own = members[regime];
    if (own.empty() || support.regimes()[regime].lower == support.regimes()[regime].upper) {
      continue;
    }
    const double overall = shrunk_slope(rows, own, members.size() == 1 ? 1 : 0, scale);
    const Index count =
        std::min<Index>(static_cast<Index>(2 * std::sqrt(rows.size())), std::ssize(own));
    for (Index place = 0; place < std::ssize(own); ++place) {
      const auto first =
          own.begin() + std::clamp<Index>(place - count / 2, 0, std::ssize(own) - count);
      slopes[own[place]] = shrunk_slope(rows, {first, first + count}, overall, scale);
    }
  }
  return slopes;
}

}  // namespace bquad::detail
