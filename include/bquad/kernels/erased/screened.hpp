#pragma once

#include <bquad/kernels/erased/any_kernel.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

/// A kernel that ignores all but some axes, and costs only as much as those.
class Screened : public TiledKernel<Screened> {
 public:
  /// `within` has a dimension for each of `axes`.
  Screened(AnyKernel within, std::vector<Index> axes);

  [[nodiscard]] const AnyKernel& within() const { return within_; }
  [[nodiscard]] const std::vector<Index>& axes() const { return axes_; }

  /// The points as the kernel within sees them.
  [[nodiscard]] Matrix kept(const Points& x) const;

  [[nodiscard]] std::string name() const { return within_.name(); }
  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const;
  [[nodiscard]] Screened with_parameters(const Vector& values, Index dimension) const;

  void tile(const Points& a, const Points& b, const Block& out) const;
  [[nodiscard]] Vector weighted_gradient(const Points& a, const Points& b,
                                         const ConstBlock& weights) const;

 private:
  AnyKernel within_;
  std::vector<Index> axes_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/erased/screened.ipp>
#endif
