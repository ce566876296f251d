#pragma once

// The polynomials that are orthonormal under one input's law.

#include <bquad/measures/marginal.hpp>
#include <vector>

namespace bquad::detail {

/// A law as weighted nodes, fine enough for polynomials of high degree.
struct DiscreteLaw {
  explicit DiscreteLaw(const Marginal& marginal);

  /// Equally weighted.
  explicit DiscreteLaw(const Vector& values);

  double location = 0;
  Vector nodes;  // less the location
  Vector weights;
  /// 1 at the nodes in the farthest tails. What these carry estimates what lies beyond them.
  Vector outermost;
  LocalLaw::Family family = LocalLaw::Family::other;
};

/// For a categorical law, the place of the k-th polynomial is taken by the indicator of code k - 1.
class OrthonormalPolynomials {
 public:
  /// Stops short of `most_degree` where the law's moments end.
  OrthonormalPolynomials(const DiscreteLaw& law, Index most_degree);

  [[nodiscard]] Index degree() const {
    return is_categorical_ ? std::ssize(atoms_) : std::ssize(shifts_);
  }
  [[nodiscard]] bool is_categorical() const { return is_categorical_; }

  /// Whether the law is discrete, and these values include all of its own.
  [[nodiscard]] bool is_covered_by(const Vector& values) const;

  /// A column for each degree from 0 to `degree`, at the points `location + offsets`.
  [[nodiscard]] Matrix at(const Vector& offsets, Index degree, double location = 0) const;

 private:
  double location_;
  bool is_categorical_;
  std::vector<double> atoms_;  // of a discrete law, but for those that have no weight
  // x p_k = scale_k p_(k+1) + shift_k p_k + scale_(k-1) p_(k-1)
  std::vector<double> shifts_;
  std::vector<double> scales_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/measures/orthonormal_polynomials.ipp>
#endif
