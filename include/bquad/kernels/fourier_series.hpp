#pragma once

// An RBF or Matern kernel as a Fourier series with equispaced frequencies, after Greengard, Rachh
// and Barnett (arXiv:2210.10210). Its error is aliasing plus the cut tail of the spectrum.

#include <bquad/core/rows.hpp>
#include <bquad/kernels/any_kernel.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/numerics/nufft.hpp>

namespace bquad::detail {

template <class K>
concept SeriesKernel = std::same_as<K, Rbf> || std::same_as<K, Matern12> ||
                       std::same_as<K, Matern32> || std::same_as<K, Matern52>;

/// k(t) ~ sum_k amplitude_k^2 cos(2 pi mode_k.t / periods), with one of each pair of opposite
/// modes.
struct FourierSeries {
  Vector periods;
  Modes modes;  // by ascending frequency
  Vector amplitudes;
  /// Bounds on the error, relative to the kernel's variance.
  double aliasing = 0;
  double tail = 0;

  [[nodiscard]] Shape reach(Index multiple = 1) const {
    Shape extents;
    for (Index axis = 0; axis < modes.rows(); ++axis) {
      extents.push_back(multiple * modes.row(axis).cwiseAbs().maxCoeff());
    }
    return extents;
  }

  /// Angular, one in each row.
  [[nodiscard]] Matrix frequencies() const {
    return modes.transpose().cast<double>() * (two_pi * periods.cwiseInverse()).asDiagonal();
  }

  [[nodiscard]] Matrix turns(const Points& x, const Vector& origin) const {
    return centred(x, origin) * periods.cwiseInverse().asDiagonal();
  }
};

/// Plans series for one kernel. Distances and frequencies here are scaled by the lengthscales.
class SeriesPlanner {
 public:
  explicit SeriesPlanner(const AnyKernel& kernel)
      : kernel_(kernel), dimension_(kernel.dimension()) {
    require<Unsupported>(
        serves(kernel),
        "equispaced frequencies need an RBF or Matern kernel in at most 3 dimensions, but this is ",
        kernel.name(), " in ", dimension_,
        "; use Nystrom or SparseSpectrum to integrate, and PreconditionedCiq to sample");
    lengthscales_ = values_of(kernel.parameters()).tail(dimension_);
    spectrum_ = kernel.spectrum().value_or(Spectrum());
  }

  static bool serves(const AnyKernel& kernel) {
    return kernel.dimension() <= NufftPlan::max_dimension &&
           (kernel.as<Rbf>() != nullptr || kernel.as<Matern12>() != nullptr ||
            kernel.as<Matern32>() != nullptr || kernel.as<Matern52>() != nullptr);
  }

  /// By how much, on each axis, the period must pass the widest lag to keep aliasing this small.
  [[nodiscard]] Vector margins(double aliasing) const {
    double gap = 1;
    while (aliasing_bound(gap) > aliasing) {
      gap *= 1.02;
    }
    return gap * lengthscales_;
  }

  /// The scaled frequency past which the spectrum holds about `tail`.
  [[nodiscard]] double radius_for(double tail) const {
    constexpr double ratio = 1.01;
    double beyond = 0;
    double radius = kernel_.as<Rbf>() != nullptr ? 12 : 1e15;
    while (radius > 1 && (beyond += shell_density(radius) * radius * std::log(ratio)) < tail) {
      radius /= ratio;
    }
    return radius * ratio;
  }

  /// The largest mode on each axis.
  [[nodiscard]] Vector extents(const Vector& periods, double radius) const {
    return radius / two_pi * periods.cwiseQuotient(lengthscales_);
  }

  /// About how many modes lie within the radius.
  [[nodiscard]] double mode_count(const Vector& periods, double radius) const {
    return ball_volume() * extents(periods, radius).cwiseMax(0.5).prod() / 2;
  }

  /// For lags up to `widths`.
  [[nodiscard]] FourierSeries series(const Vector& widths, const Vector& periods,
                                     double radius) const {
    const Vector limits = extents(periods, radius);
    Shape box;
    for (const double limit : limits) {
      box.push_back(2 * static_cast<Index>(limit) + 1);
    }
    // The box's nodes up to its centre hold one of each pair of opposite modes.
    std::vector<std::pair<double, std::array<Index, NufftPlan::max_dimension>>> kept;
    Shape index(dimension_, 0);
    for (Index node = 0; node <= element_count(box) / 2; ++node, advance(index, box, dimension_)) {
      std::array<Index, NufftPlan::max_dimension> mode{};
      double norm2 = 0;
      for (Index axis = 0; axis < dimension_; ++axis) {
        mode[axis] = box[axis] / 2 - index[axis];
        norm2 += square(static_cast<double>(mode[axis]) / limits[axis]);
      }
      if (norm2 <= 1) {
        kept.emplace_back(norm2, mode);
      }
    }
    std::sort(kept.begin(), kept.end());
    FourierSeries result{periods, Modes(dimension_, std::ssize(kept)), Vector(std::ssize(kept))};
    const double cell = (two_pi * periods.cwiseInverse()).prod();
    const double variance = kernel_.variance();
    long double held = 0;
    for (Index k = 0; k < result.modes.cols(); ++k) {
      std::copy_n(kept[k].second.begin(), dimension_, &result.modes(0, k));
      const double share = (k == 0 ? 1 : 2) * cell * density(radius * std::sqrt(kept[k].first));
      result.amplitudes[k] = std::sqrt(variance * share);
      held += share;
    }
    result.aliasing = aliasing_bound((periods - widths).cwiseQuotient(lengthscales_).minCoeff());
    // All the shares together are 1 plus the aliasing at lag 0.
    result.tail = std::max(static_cast<double>(1 - held), 0.0) + result.aliasing + 8 * epsilon;
    return result;
  }

 private:
  [[nodiscard]] double ball_volume() const {
    return std::array{2.0, std::numbers::pi, 4 * std::numbers::pi / 3}[dimension_ - 1];
  }

  [[nodiscard]] double density(double radius) const {
    return spectrum_.density(Vector::Unit(dimension_, 0) * (radius / lengthscales_[0]));
  }

  [[nodiscard]] double shell_density(double radius) const {
    return density(radius) / lengthscales_.prod() * static_cast<double>(dimension_) *
           ball_volume() * std::pow(radius, dimension_ - 1);
  }

  /// Shell s of the periodic images is at least s gaps away.
  [[nodiscard]] double aliasing_bound(double gap) const {
    constexpr Index shells = 40;
    Matrix lags = Matrix::Zero(shells, dimension_);
    lags.col(0) = Vector::LinSpaced(shells, 1, shells) * (gap * lengthscales_[0]);
    Matrix values(shells, 1);
    kernel_.tile(lags, Matrix::Zero(1, dimension_), values);
    double total = 0;
    for (Index s = 1; s <= shells; ++s) {
      total +=
          (std::pow(2 * s + 1, dimension_) - std::pow(2 * s - 1, dimension_)) * values(s - 1, 0);
    }
    return total / kernel_.variance();
  }

  AnyKernel kernel_;
  Index dimension_;
  Vector lengthscales_;
  Spectrum spectrum_;
};

}  // namespace bquad::detail
