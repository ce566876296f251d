#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/output/support.hpp>
#include <cmath>
#include <cstddef>
#include <span>

namespace bquad::detail {

/// The values that are repeated too often for chance. `sorted` ascends, and so do they.
inline std::vector<double> repeated_values(const std::vector<double>& sorted) {
  const auto rows = static_cast<double>(sorted.size());
  std::vector<double> distinct;
  std::vector<double> repeated;
  double tied = 0;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto last = std::upper_bound(first, sorted.end(), *first);
    const auto count = static_cast<double>(last - first);
    const bool is_end = first == sorted.begin() || last == sorted.end();
    distinct.push_back(*first);
    tied += count > 1 ? count : 0;
    if (count >= tuning::least_tied_rows &&
        count >= tuning::least_tied_share *
                     (is_end ? std::min(rows, 1 / square(tuning::least_tied_share)) : rows)) {
      repeated.push_back(*first);
    }
    first = last;
  }
  const bool is_stepped = tied >= tuning::stepped_share * rows &&
                          square(static_cast<double>(distinct.size())) <= 4 * rows;
  return is_stepped ? distinct : repeated;
}

/// Whether no value lies between this one and the next for a reason.
inline bool is_gap_after(const std::vector<double>& sorted, Index place) {
  const Index last = std::ssize(sorted) - 1;
  if (place < 2 || place + 3 > last) {  // a tail has long spacings too
    return false;
  }
  const Index from = std::max<Index>(place - tuning::gap_neighbours, 0);
  const Index to = std::min(place + 1 + tuning::gap_neighbours, last);
  const double gap = sorted[place + 1] - sorted[place];
  const double spacing = (sorted[to] - sorted[from] - gap) / static_cast<double>(to - from - 1);
  return gap > tuning::gap_spacings * spacing &&
         gap > tuning::least_gap_share * (sorted[last] - sorted[0]);
}

/// Past each end of the values, as far again as their last `count` spacings.
inline Interval with_margins(std::span<const double> sorted, Index count) {
  const std::size_t last = sorted.size() - 1;
  const std::size_t inner = std::min(static_cast<std::size_t>(count), last);
  Interval wider{sorted[0] - (sorted[inner] - sorted[0]),
                 sorted[last] + (sorted[last] - sorted[last - inner])};
  // Values that crowd toward zero stop there.
  return {sorted[0] >= 0 ? std::max(wider.lower, 0.0) : wider.lower,
          sorted[last] <= 0 ? std::min(wider.upper, 0.0) : wider.upper};
}

BQUAD_INLINE Support::Support(const Vector& values, const Interval& bounds, bool is_fair_sample) {
  std::vector<double> sorted(values.data(), values.data() + values.size());
  std::sort(sorted.begin(), sorted.end());
  // Past 2^53 every double is whole, and a few rows may be so by the user's choice of inputs.
  is_whole_ = std::ssize(sorted) >= tuning::least_rows_for_pile &&
              std::all_of(sorted.begin(), sorted.end(), [](double value) {
                return value == std::round(value) && std::abs(value) < 1 / epsilon;
              });
  std::vector<double> repeated = repeated_values(sorted);
  if (!is_fair_sample && !is_whole_) {
    std::erase_if(repeated, [&](double value) {
      return value != 0 && value != bounds.lower && value != bounds.upper;
    });
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  }
  const auto repeats = [&](double value) {
    return std::binary_search(repeated.begin(), repeated.end(), value);
  };
  const Index count = std::ssize(sorted);
  const Index end = std::max(tuning::least_tied_rows,
                             static_cast<Index>(tuning::end_share * static_cast<double>(count)));
  for (Index first = 0, place = 0; place < count; ++place) {
    if (place + 1 == count || (sorted[place] < sorted[place + 1] &&
                               (repeats(sorted[place]) || repeats(sorted[place + 1]) ||
                                (is_fair_sample && is_gap_after(sorted, place))))) {
      const Interval own = with_margins({sorted.begin() + first, sorted.begin() + place + 1}, end);
      // Neighbours' margins meet halfway at most, or at a value that repeats.
      const auto border = [&](Index inner, Index outer) {
        return repeats(sorted[outer]) ? sorted[outer] : (sorted[inner] + sorted[outer]) / 2;
      };
      regimes_.push_back(
          {first == 0 ? own.lower : std::max(own.lower, border(first, first - 1)),
           place + 1 == count ? own.upper : std::min(own.upper, border(place, place + 1))});
      first = place + 1;
    }
  }
  const auto piles_up = [&](double width) {
    return count >= tuning::least_rows_for_pile &&
           width / static_cast<double>(end) <= tuning::piled_spacing *
                                                   (sorted[count - 1 - end] - sorted[end]) /
                                                   static_cast<double>(count - 2 * end);
  };
  const Index inner = std::min(end, count - 1);
  if (!repeats(sorted.front()) && !piles_up(sorted[inner] - sorted.front())) {
    regimes_.front().lower = -infinity;
  }
  if (!repeats(sorted.back()) && !piles_up(sorted.back() - sorted[count - 1 - inner])) {
    regimes_.back().upper = infinity;
  }
  regimes_.front().lower = std::max(regimes_.front().lower, bounds.lower);
  regimes_.back().upper = std::min(regimes_.back().upper, bounds.upper);
}

BQUAD_INLINE Index Support::regime_of(double value) const {
  // The first that reaches the value. Of two that share an end there, one is that value alone.
  auto found = std::partition_point(regimes_.begin(), regimes_.end() - 1,
                                    [&](const Interval& each) { return each.upper < value; });
  if (found + 1 != regimes_.end() && (found + 1)->upper == value) {
    ++found;
  } else if (found != regimes_.begin() && value - (found - 1)->upper < found->lower - value) {
    --found;
  }
  return found - regimes_.begin();
}

BQUAD_INLINE double Support::nearest_in(Index regime, double value) const {
  const auto [lower, upper] = regimes_[regime];
  return is_whole_ ? std::clamp(std::round(value), std::ceil(lower), std::floor(upper))
                   : std::clamp(value, lower, upper);
}

BQUAD_INLINE double Support::depth(double value) const {
  const auto [lower, upper] = regimes_[regime_of(value)];
  return is_whole_ ? 0 : std::min(value - lower, upper - value);
}

BQUAD_INLINE Interval Support::snapped(const Interval& interval, double centre) const {
  // An end that would pass the centre goes outward instead.
  const auto end_at = [&](double value, Index side) {
    const auto outward = static_cast<double>(side);
    const Index regime = regime_of(value);
    const Index next = std::clamp<Index>(regime + side, 0, std::ssize(regimes_) - 1);
    for (const double end : {nearest_in(regime, value), nearest_in(regime, value + outward / 2),
                             nearest_in(next, value)}) {
      if (outward * (end - centre) >= 0) {
        return end;
      }
    }
    return centre;
  };
  return {end_at(interval.lower, -1), end_at(interval.upper, 1)};
}

}  // namespace bquad::detail
