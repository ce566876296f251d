#pragma once

// A function's slopes are jointly Gaussian with its values, and their covariances are the kernel's
// derivatives (Rasmussen and Williams, section 9.4).

#include <bquad/core/function_ref.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>
#include <bquad/kernels/matrices/stacked_points.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

/// For each input, the longest step of a slope along it, or 0.
Vector longest_steps(const Points& stacked);

/// The columns of `function` at stacked points. It takes plain ones, and must be smooth over a
/// sixteenth of `scales`, since its slopes are found by central differences.
Matrix differentiate(FunctionRef<Matrix(const Points&)> function, const Points& stacked,
                     const Vector& scales);

/// A kernel on stacked points. Its last parameter is the variance of the noise in the slopes, so no
/// slope may be given twice. Neighbouring rows at one point share their work.
class Differentiated : public TiledKernel<Differentiated> {
 public:
  /// Throws `Unsupported` unless it `serves` the kernel.
  Differentiated(AnyKernel within, double slope_noise);

  /// The radial, product and ANOVA forms of the RBF kernel and the differentiable Materns.
  static bool serves(const AnyKernel& kernel);

  [[nodiscard]] const AnyKernel& within() const { return within_; }
  [[nodiscard]] bool is_infinitely_smooth() const { return form_.twice_nu == 0; }

  [[nodiscard]] std::string name() const { return within_.name(); }
  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const;
  [[nodiscard]] Differentiated with_parameters(const Vector& values, Index dimension) const;

  void tile(const Points& a, const Points& b, Block out) const;
  [[nodiscard]] Vector weighted_gradient(const Points& a, const Points& b,
                                         const ConstBlock& weights) const;

  struct Form {
    int twice_nu = -1;  // 0 for RBF
    bool radial = false;
    double variance = 1;
    Vector inverse_lengths{};
    Vector effects{};  // empty but for ANOVA
    std::vector<Index> categorical_axes{};
  };

 private:
  AnyKernel within_;
  double slope_noise_;
  Form form_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/erased/differentiated.ipp>
#endif
