#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/measures/discrete.hpp>
#include <iterator>
#include <numeric>
#include <vector>

namespace bquad {

namespace detail {

inline Marginal atomic_marginal(const Vector& values, const Numbers& weights,
                                LocalLaw::Family family) {
  require(values.size() <= most_levels, "there are ", values.size(), " levels, but the limit is ",
          most_levels);
  const Vector shares = normalised_weights(weights, values.size());
  const std::vector<Index> order = ascending_order(values);
  LineRule atoms;
  std::vector<double> through;
  for (const Index place : order) {
    require(atoms.nodes.empty() || values[place] > atoms.nodes.back(), "the value ", values[place],
            " is given twice, but the values must differ");
    atoms.nodes.push_back(values[place]);
    atoms.weights.push_back(shares[place]);
  }
  std::partial_sum(atoms.weights.begin(), atoms.weights.end(), std::back_inserter(through));
  for (double& probability : through) {  // so that it ends at exactly 1
    probability /= through.back();
  }
  const auto count_to = [nodes = atoms.nodes](double x) {
    return std::upper_bound(nodes.begin(), nodes.end(), x) - nodes.begin();
  };
  return Marginal(
      {{[=](double x) {
          const auto count = count_to(x);
          return count > 0 && atoms.nodes[count - 1] == x ? atoms.weights[count - 1] : 0;
        },
        [=](double x) { return count_to(x) > 0 ? through[count_to(x) - 1] : 0; },
        [=](double probability) {
          return atoms.nodes[std::lower_bound(through.begin(), through.end(), probability) -
                             through.begin()];
        }},
       0,
       family,
       0,
       atoms});
}

}  // namespace detail

BQUAD_INLINE Marginal marginal::discrete(const Numbers& values, const Numbers& weights) {
  return detail::atomic_marginal(detail::require_each("values", values, detail::require_finite),
                                 weights, detail::LocalLaw::Family::discrete);
}

BQUAD_INLINE Marginal marginal::categorical(const Numbers& weights) {
  const Index count = detail::require_each("weights", weights, detail::require_non_negative).size();
  return detail::atomic_marginal(Vector::LinSpaced(count, 0, static_cast<double>(count - 1)),
                                 weights, detail::LocalLaw::Family::categorical);
}

}  // namespace bquad
