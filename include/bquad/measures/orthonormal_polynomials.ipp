#pragma once

#include <algorithm>
#include <bquad/measures/orthonormal_polynomials.hpp>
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
  nodes = Vector::Map(rule.nodes.data(), std::ssize(rule.nodes));
  weights = Vector::Map(rule.weights.data(), nodes.size());
  weights /= weights.sum();
  outermost = (nodes.array() < law.quantile(outermost_mass) ||
               nodes.array() > law.quantile(1 - outermost_mass))
                  .cast<double>();
}

BQUAD_INLINE DiscreteLaw::DiscreteLaw(const Vector& values)
    : location(values[0]),
      nodes(values.array() - values[0]),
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
  // A moment with more than this share in the outermost tails is infinite, or out of reach.
  constexpr double greatest_tail_share = 1e-2;
  const Vector roots = law.weights.cwiseSqrt();
  Vector previous = Vector::Zero(roots.size());
  Vector current = roots;
  const Vector distances = (law.nodes.array() - law.nodes.dot(law.weights)).abs();
  Vector moment_shares = law.weights;
  while (std::ssize(shifts_) < most_degree) {
    const double shift = law.nodes.dot(current.cwiseAbs2());
    Vector next = (law.nodes.array() - shift) * current.array() -
                  (degree() > 0 ? scales_.back() : 0) * previous.array();
    const double scale = next.stableNorm();
    moment_shares = moment_shares.cwiseProduct(distances) / moment_shares.dot(distances);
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
    return (values.array() == atom).any();
  });
}

BQUAD_INLINE Matrix OrthonormalPolynomials::at(const Vector& offsets, Index degree,
                                               double location) const {
  const Vector x = offsets.array() + (location - location_);
  Matrix values(x.size(), degree + 1);
  values.col(0).setOnes();
  for (Index k = 0; k < degree; ++k) {
    if (is_categorical_) {
      values.col(k + 1) = (x.array() == atoms_[k]).cast<double>();
      continue;
    }
    values.col(k + 1) = (x.array() - shifts_[k]) / scales_[k] * values.col(k).array();
    if (k > 0) {
      values.col(k + 1) -= scales_[k - 1] / scales_[k] * values.col(k - 1);
    }
  }
  return values;
}

}  // namespace bquad::detail
