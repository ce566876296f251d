#pragma once

#include <algorithm>
#include <bquad/core/numbers.hpp>
#include <bquad/measures/orthonormal_polynomials.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE DiscreteLaw::DiscreteLaw(const Marginal& marginal)
    : location(local_law(marginal).location), family(local_law(marginal).family) {
  constexpr double outermost_mass = 1e-14;  // just within the farthest score

  constexpr int panels = 62;
  const LocalLaw& law = local_law(marginal);
  std::vector<double> cuts;
  for (int cut = 0; cut <= panels; ++cut) {
    cuts.push_back(law.quantile(normal_cdf(farthest_score * (2.0 * cut / panels - 1))));
  }
  const LineRule rule = law.panels().cut_at(cuts);
  nodes = Numbers(rule.nodes).values();
  weights = Numbers(rule.weights).values();
  weights /= weights.sum();
  const double lower = law.quantile(outermost_mass);
  const double upper = law.quantile(1 - outermost_mass);
  outermost =
      tabulate(nodes.size(), [&](Index i) { return nodes[i] < lower || nodes[i] > upper ? 1 : 0; });
}

BQUAD_INLINE DiscreteLaw::DiscreteLaw(const Vector& values)
    : location(values[0]),
      nodes(tabulate(values.size(), [&](Index i) { return values[i] - values[0]; })),
      weights(Vector::Constant(values.size(), 1 / static_cast<double>(values.size()))),
      outermost(Vector::Zero(values.size())) {}

// Stieltjes's procedure.
BQUAD_INLINE OrthonormalPolynomials::OrthonormalPolynomials(const DiscreteLaw& law,
                                                            Index most_degree)
    : location_(law.location), is_categorical_(law.family == LocalLaw::Family::categorical) {
  if (is_categorical_ || law.family == LocalLaw::Family::discrete) {
    for (Index i = 0; i < law.nodes.size(); ++i) {
      if (is_categorical_ || law.weights[i] > 0) {
        atoms_.push_back(law.nodes[i]);
      }
    }
    most_degree = is_categorical_ ? 0 : std::min<Index>(most_degree, std::ssize(atoms_) - 1);
  }
  using simd::Pack;
  // A moment with more than this share in the outermost tails is infinite, or out of reach.
  constexpr double greatest_tail_share = 1e-2;
  const Vector roots = simd::mapped([](Pack weight) { return simd::sqrt(weight); }, law.weights);
  Vector previous = Vector::Zero(roots.size());
  Vector current = roots;
  const Vector distances = simd::mapped(
      [mean = law.nodes.dot(law.weights)](Pack node) { return simd::abs(node - mean); }, law.nodes);
  Vector moment_shares = law.weights;
  while (std::ssize(shifts_) < most_degree) {
    const double shift = law.nodes.dot(simd::mapped(square<Pack>, current));
    Vector next = simd::mapped(
        [shift, last = degree() > 0 ? scales_.back() : 0](Pack node, Pack now, Pack before) {
          return (node - shift) * now - last * before;
        },
        law.nodes, current, previous);
    const double largest = largest_magnitude(next);  // whose square may not be a double
    const double scale = largest * Vector(next / largest).norm();
    const double moment = moment_shares.dot(distances);
    multiply_entries(moment_shares.data(), distances.data(), distances.size());
    moment_shares /= moment;
    const bool exhausted =
        degree() > 0 && scale < std::sqrt(epsilon) * scales_.front();  // too few nodes
    if (!is_normal(scale) || exhausted || moment_shares.dot(law.outermost) > greatest_tail_share) {
      break;
    }
    shifts_.push_back(shift);
    scales_.push_back(scale);
    previous = std::exchange(current, next / scale);
  }
}

BQUAD_INLINE bool OrthonormalPolynomials::is_covered_by(const Vector& values) const {
  return !atoms_.empty() && std::all_of(atoms_.begin(), atoms_.end(), [&](double atom) {
    return std::count(values.data(), values.data() + values.size(), atom) > 0;
  });
}

BQUAD_INLINE Matrix OrthonormalPolynomials::at(const Vector& offsets, Index degree,
                                               double location) const {
  using simd::Pack;
  const Vector x =
      simd::mapped([shift = location - location_](Pack offset) { return offset + shift; }, offsets);
  Matrix values(x.size(), degree + 1);
  std::fill_n(values.data(), x.size(), 1.0);
  for (Index k = 0; k < degree; ++k) {
    if (is_categorical_) {
      std::transform(x.data(), x.data() + x.size(), column_of(values, k + 1),
                     [&](double code) { return code == atoms_[k] ? 1 : 0; });
      continue;
    }
    const Index earlier = std::max<Index>(k - 1, 0);
    simd::transform_all(
        x.size(), column_of(values, k + 1),
        [shift = shifts_[k], scale = scales_[k], ratio = k > 0 ? scales_[earlier] / scales_[k] : 0](
            Pack at, Pack now, Pack before) { return (at - shift) / scale * now - ratio * before; },
        x.data(), column_of(values, k), column_of(values, earlier));
  }
  return values;
}

}  // namespace bquad::detail
