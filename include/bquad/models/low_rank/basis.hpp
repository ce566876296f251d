#pragma once

// A low-rank model is linear regression on features F with standard normal coefficients, so that
// F F' stands for K. All that it needs of the data is sums, which add over blocks.

#include <bquad/core/progress.hpp>
#include <bquad/kernels/tiled.hpp>
#include <bquad/numerics/cholesky.hpp>
#include <bquad/operators/feature_means.hpp>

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

  void move_shift(double to) {
    const double change = shift - to;
    values += change * ones;
    squares += change * (2 * total + change * weight);
    total += change * weight;
    shift = to;
  }

  void add(Sums other) {
    if (count == 0) {
      *this = std::move(other);
    } else if (other.count > 0) {
      other.move_shift(shift);
      gram += other.gram;
      values += other.values;
      ones += other.ones;
      count += other.count;
      weight += other.weight;
      total += other.total;
      squares += other.squares;
    }
  }
};

/// Solves (F'F + ridge I) x = b.
struct RidgeSolver {
  std::function<Matrix(const Matrix&)> solve;
  /// Null if the solver is iterative.
  std::shared_ptr<const CholeskyFactor> factor{};
  /// The largest relative residual that an iterative solver has left.
  std::shared_ptr<std::atomic<double>> shortfall = std::make_shared<std::atomic<double>>(0);
};

inline std::optional<RidgeSolver> direct_solver(Matrix gram, double ridge) {
  gram.diagonal().array() += ridge;
  const auto factor = std::make_shared<const CholeskyFactor>(std::move(gram));
  if (!factor->succeeded()) {
    return std::nullopt;
  }
  return RidgeSolver{[factor](const Matrix& b) { return factor->solve(b); }, factor};
}

struct NormalEquations {
  Vector values;  // F'(y - shift)
  Vector ones;    // F'1
  /// Nothing if the ridge is too small for the factorisation.
  std::function<std::optional<RidgeSolver>(double ridge)> solver;
};

struct BasisMeans : FeatureMeans {
  /// Z - |values|^2, where the model keeps the true kernel's Z.
  double unexplained = 0;
  /// What errors in the means or in the features may add to the variance.
  double error = 0;
};

class Basis {
 public:
  using Evaluator = std::function<Matrix(const Points&)>;

  Basis(AnyKernel true_kernel, std::string method)
      : kernel(std::move(true_kernel)), name(std::move(method)) {}
  Basis(const Basis&) = delete;
  Basis& operator=(const Basis&) = delete;
  virtual ~Basis() = default;

  /// On the calling thread.
  [[nodiscard]] virtual Matrix features(const Points& x) const = 0;

  /// Throws if the basis does not stand for the kernel at these points.
  virtual void require_within_reach(const Points& /*x*/) const {}

  /// k(x, x) less the features' share of it, where the model keeps that.
  [[nodiscard]] virtual Vector unexplained_variances(const Points& x,
                                                     const Matrix& /*features*/) const {
    return Vector::Zero(x.rows());
  }

  /// Sets the three vectors. The columns of `strengths` are precision * (y - shift) and precision.
  virtual void summarise(const Points& x, const Matrix& strengths, Sums& sums) const {
    const Index count = size();
    // Lanes depend on the data alone, so the sums do not depend on the thread count.
    const Index lanes = std::clamp(x.rows() / std::max(Index{2048}, 4 * count), Index{1},
                                   Index{count > 1024 ? 2 : 8});
    const Index share = ceil_div(x.rows(), lanes);
    const bool weighted = !strengths.col(1).isOnes(0);
    std::vector<Matrix> parts(lanes);
    parallel_for(lanes, parallel_work, [&](Index lane) {
      Matrix& part = parts[lane] = Matrix::Zero(count, count + 2);
      for_each_range(lane * share, std::min((lane + 1) * share, x.rows()), block_rows,
                     [&](Index first, Index rows) {
                       Matrix block = features(x.middleRows(first, rows));
                       for (Index column = 0; column < 2; ++column) {
                         part.col(count + column) +=
                             transpose_times(block, strengths.col(column).segment(first, rows));
                       }
                       if (weighted) {
                         block =
                             strengths.col(1).segment(first, rows).cwiseSqrt().asDiagonal() * block;
                       }
                       add_outer_product(part.leftCols(count), block, As::transposed);
                     });
    });
    for (Index lane = 1; lane < lanes; ++lane) {
      parts[0] += parts[lane];
    }
    sums.gram = Vector::Map(parts[0].data(), count * count);
    sums.values = parts[0].col(count);
    sums.ones = parts[0].col(count + 1);
  }

  [[nodiscard]] virtual NormalEquations equations(const Sums& sums) const {
    return {sums.values, sums.ones,
            [gram = Matrix(Matrix::Map(sums.gram.data(), size(), size()))](double ridge) {
              return direct_solver(gram, ridge);
            }};
  }

  /// A function that gives features(x) * coefficients. It refers to the basis.
  [[nodiscard]] virtual Evaluator evaluator(const Matrix& coefficients) const {
    return [this, coefficients](const Points& x) {
      Matrix values(x.rows(), coefficients.cols());
      parallel_ranges(
          x.rows(), block_rows, static_cast<double>(size()), [&](Index first, Index rows) {
            const Matrix block = features(x.middleRows(first, rows));
            for (Index column = 0; column < values.cols(); ++column) {
              values.col(column).segment(first, rows) = times(block, coefficients.col(column));
            }
          });
      return values;
    };
  }

  [[nodiscard]] Index size() const { return means.values.size(); }

  /// Equal for two bases only if their sums can be added.
  [[nodiscard]] Vector fingerprint() const {
    return join(join(Vector::Map(points.data(), points.size()), means.values),
                values_of(kernel.parameters()));
  }

  static constexpr Index block_rows = 256;

  AnyKernel kernel;
  std::string name;
  /// The frequencies or inducing points.
  Matrix points;
  BasisMeans means;
  /// Whether the features reproduce the kernel to within a known error.
  bool faithful = false;
  /// The relative error of the sums.
  double rounding = epsilon;
  /// The variance that the features leave out, which acts as noise.
  double tail = 0;
  /// Parameters that were fitted to the data besides the coefficients.
  Index fitted_parameters = 0;
  std::vector<Warning> warnings;
};

/// `precisions` may be empty. Nothing is summed unless every row is valid.
inline Sums summarise(const Basis& basis, const Points& x, const Vector& y,
                      const Vector& precisions, const Progress& progress = {}) {
  basis.require_within_reach(x);
  Sums all;
  for_each_range(0, x.rows(), Index{1} << 18U, [&](Index first, Index rows) {
    report(progress, "accumulating", first, x.rows());
    Matrix strengths(rows, 2);
    strengths.col(1) =
        precisions.size() > 0 ? Vector(precisions.segment(first, rows)) : Vector::Ones(rows);
    const Vector shifted = y.segment(first, rows).array() - y[0];
    strengths.col(0) = strengths.col(1).cwiseProduct(shifted);
    Sums sums{.count = static_cast<double>(rows),
              .weight = strengths.col(1).sum(),
              .total = strengths.col(0).sum(),
              .squares = strengths.col(0).dot(shifted),
              .shift = y[0]};
    require<std::range_error>(std::isfinite(sums.squares),
                              "the squares of the values overflow; rescale them");
    basis.summarise(x.middleRows(first, rows), strengths, sums);
    all.add(std::move(sums));
  });
  return all;
}

}  // namespace bquad::detail
