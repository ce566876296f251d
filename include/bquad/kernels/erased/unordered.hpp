#pragma once

#include <bquad/kernels/erased/any_kernel.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

/// A kernel for which some axes hold categories. It is another kernel on the other axes, times a
/// likeness for each axis on which the two categories differ: exp(-1 / (2 l^2)), where l is that
/// kernel's lengthscale there. So every two categories are as alike as RBF points 1 apart.
class Unordered : public TiledKernel<Unordered> {
 public:
  /// The kernel within sees this on every categorical axis.
  static constexpr double common_value = 1;

  Unordered(AnyKernel within, std::vector<Index> axes);

  [[nodiscard]] const AnyKernel& within() const { return within_; }
  [[nodiscard]] const std::vector<Index>& axes() const { return axes_; }

  /// One for each of `axes`.
  [[nodiscard]] const Vector& likenesses() const { return likenesses_; }

  /// The points as the kernel within sees them.
  [[nodiscard]] Matrix collapsed(const Points& x) const;

  [[nodiscard]] std::string name() const { return within_.name(); }
  [[nodiscard]] std::vector<Parameter> parameters(Index /*dimension*/) const {
    return within_.parameters();
  }
  [[nodiscard]] Unordered with_parameters(const Vector& values, Index dimension) const;

  void tile(const Points& a, const Points& b, Block out) const;
  [[nodiscard]] Vector weighted_gradient(const Points& a, const Points& b,
                                         const ConstBlock& weights) const;

 private:
  void apply_likenesses(const Points& a, const Points& b, Block values) const;

  AnyKernel within_;
  std::vector<Index> axes_;
  /// The place of each axis's lengthscale among the parameters. With none, the likeness is 0.
  std::vector<Index> places_;
  Vector likenesses_;
};

/// The kernel itself, if there are no such axes.
AnyKernel with_categories(const AnyKernel& kernel, const std::vector<Index>& axes);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/erased/unordered.ipp>
#endif
