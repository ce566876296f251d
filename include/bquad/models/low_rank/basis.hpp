#pragma once

// A low-rank model is linear regression on features F with standard normal coefficients, so that
// F F' stands for K. All that it needs of the data is sums, which add over blocks.

#include <atomic>
#include <bquad/core/progress.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/operators/feature_means.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bquad::detail {

/// Sums over the rows, each weighted by its precision, of the values less `shift`. The layout of
/// the three vectors is the basis's own.
struct Sums {
  Vector gram{};    // stands for F'F
  Vector values{};  // for F'(y - shift)
  Vector ones{};    // for F'1
  double count = 0;
  double weight = 0;
  double total = 0;
  double squares = 0;
  double shift = 0;

  void move_shift(double to);

  void add(Sums other);
};

/// Solves (F'F + ridge I) x = b.
struct RidgeSolver {
  Closure<Matrix(const Matrix&)> solve;
  /// Null if the solver is iterative.
  std::shared_ptr<const CholeskyFactor> factor{};
  /// The largest relative residual that an iterative solver has left.
  std::shared_ptr<std::atomic<double>> shortfall = shared_new<std::atomic<double>>(0);
};

std::optional<RidgeSolver> direct_solver(Matrix gram, double ridge);

struct NormalEquations {
  Vector values;  // F'(y - shift)
  Vector ones;    // F'1
  /// Nothing if the ridge is too small for the factorisation.
  Closure<std::optional<RidgeSolver>(double ridge)> solver;
};

struct BasisMeans : FeatureMeans {
  /// Z - |values|^2, where the model keeps the true kernel's Z.
  double unexplained = 0;
  /// What errors in the means or in the features may add to the variance.
  double error = 0;
};

class Basis {
 public:
  using Evaluator = Closure<Matrix(const Points&)>;

  Basis(AnyKernel true_kernel, std::string method)
      : kernel(std::move(true_kernel)), name(std::move(method)) {}
  Basis(const Basis&) = delete;
  Basis& operator=(const Basis&) = delete;
  virtual ~Basis() = default;

  /// On the calling thread.
  [[nodiscard]] virtual Matrix features(const Points& x) const = 0;

  /// Throws if the basis does not stand for the kernel at these points.
  virtual void require_within_reach(const Points& /*x*/) const {}

  /// The nearest points at which it does.
  [[nodiscard]] virtual Matrix within_reach(const Points& x) const { return x; }

  /// k(x, x) less the features' share of it, where the model keeps that.
  [[nodiscard]] BQUAD_INLINE virtual Vector unexplained_variances(const Points& x,
                                                                  const Matrix& features) const;

  /// Sets the three vectors. The columns of `strengths` are precision * (y - shift) and precision.
  BQUAD_INLINE virtual void summarise(const Points& x, const Matrix& strengths, Sums& sums) const;

  [[nodiscard]] BQUAD_INLINE virtual NormalEquations equations(const Sums& sums) const;

  /// A function that gives features(x) * coefficients. It refers to the basis.
  [[nodiscard]] BQUAD_INLINE virtual Evaluator evaluator(const Matrix& coefficients) const;

  /// What whitens the kernel's values at inducing points; empty for other bases.
  [[nodiscard]] virtual Matrix factor() const { return {}; }

  [[nodiscard]] Index size() const { return means.values.size(); }

  /// What it adds to the integral's variance however many rows there are, in units of the kernel.
  [[nodiscard]] double least_variance() const {
    return (means.unexplained > 0 ? means.unexplained : 0) + means.error;
  }

  /// Equal for two bases only if their sums can be added.
  [[nodiscard]] Vector fingerprint() const;

  static constexpr Index block_rows = 256;

  AnyKernel kernel;
  std::string name;
  /// The frequencies or inducing points.
  Matrix points;
  BasisMeans means;
  /// Whether the features reproduce the kernel to within a known error.
  bool faithful = false;
  /// How many are summarised between reports of progress.
  Index rows_at_once = Index{1} << 18U;
  /// The relative error of the sums.
  double rounding = epsilon;
  /// The variance that the features leave out, which acts as noise.
  double tail = 0;
  /// Parameters that were fitted to the data besides the coefficients.
  Index fitted_parameters = 0;
  std::vector<Warning> warnings;
};

/// `precisions` may be empty. Nothing is summed unless every row is valid.
Sums summarise(const Basis& basis, const Points& x, const ConstBlock& y, const Vector& precisions,
               const Progress& progress = {});

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/basis.ipp>
#endif
