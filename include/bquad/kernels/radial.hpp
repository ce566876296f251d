#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>
#include <bquad/kernels/matrices/pairs.hpp>
#include <bquad/kernels/profiles.hpp>
#include <bquad/kernels/sums/gauss_sums.hpp>
#include <concepts>
#include <string>
#include <vector>

namespace bquad {
namespace detail {

/// The lengthscales and variance that radial kernels share, whatever their profile.
class Scales {
 public:
  Scales(const Numbers& lengthscales, double variance);

  /// One for each axis, or one for all.
  [[nodiscard]] const Vector& lengthscales() const { return lengthscales_; }
  [[nodiscard]] double variance() const { return variance_; }

  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const;

 protected:
  [[nodiscard]] Vector per_axis(Index dimension) const;

  void assign(const Vector& values, Index dimension);
  void scale(double factor);

 private:
  Vector lengthscales_;
  double variance_;
};

/// A profile's scale mixture as the kernel's sum of Gaussians. Its error is found by comparing it
/// with `profile`, a function of r, over every scale of distance.
GaussianSum radial_gaussian_sum(const ScaleMixture& mixture, FunctionRef<double(double)> profile,
                                double variance, const Vector& lengthscales);

/// The gradient in a radial kernel's parameters, from the weighted sums of its formula's value, of
/// its slope times each axis's squared scaled lag, and of its shape slope.
Vector radial_gradient(const Vector& sums, double variance, const Vector& inverse_lengthscales,
                       bool has_shape);

/// A kernel of the distance r, after each axis is divided by its lengthscale. `Rbf` and the other
/// aliases below have these members.
template <class Profile>
class Radial : public Scales, public TiledKernel<Radial<Profile>> {
 public:
  /// Lengthscale 1 and variance 1.
  Radial() : Radial(1) {}

  /// `lengthscales` is in the units of the inputs: one for every axis, or one for each. Throws
  /// `std::invalid_argument` unless they and the options are positive and finite.
  explicit Radial(const Numbers& lengthscales, const typename Profile::Options& options = {})
      : Scales(lengthscales, options.variance) {
    if constexpr (Profile::has_shape) {
      profile_.alpha = require_positive("alpha", options.alpha);
    }
  }

  [[nodiscard]] static std::string name() { return Profile::name(); }
  [[nodiscard]] double alpha() const
    requires Profile::has_shape
  {
    return profile_.alpha;
  }

  /// The covariance of the function's values at two points that differ by `lag`.
  [[nodiscard]] double at_lag(const Vector& lag) const { return this->from_origin(lag); }

  /// As for `SpectralKernel`.
  [[nodiscard]] Spectrum spectrum(Index dimension) const {
    return profile_.spectrum(per_axis(dimension));
  }

  /// As for `ProductKernel`, which among radial kernels only `Rbf` is. Axis 0 carries the variance.
  [[nodiscard]] Radial factor(Index axis, Index dimension) const
    requires std::same_as<Profile, RbfProfile>
  {
    return Radial(per_axis(dimension)[axis], {.variance = axis == 0 ? variance() : 1});
  }

  /// With its variance multiplied by `factor`, which must be positive.
  [[nodiscard]] Radial scaled(double factor) const {
    Radial copy = *this;
    copy.scale(factor);
    return copy;
  }

  /// As for `TrainableKernel`: the variance, a lengthscale for each axis, and then any alpha.
  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const {
    std::vector<Parameter> all = Scales::parameters(dimension);
    if constexpr (Profile::has_shape) {
      all.push_back({Parameter::Role::shape, profile_.alpha});
    }
    return all;
  }

  [[nodiscard]] Radial with_parameters(const Vector& values, Index dimension) const {
    require_parameter_count(values, parameter_count(dimension));
    Radial copy = *this;
    copy.assign(values, dimension);
    if constexpr (Profile::has_shape) {
      copy.profile_.alpha = require_positive("alpha", values[1 + dimension]);
    }
    return copy;
  }

  [[nodiscard]] GaussianSum gaussian_sum(Index dimension, double tolerance) const {
    return radial_gaussian_sum(
        profile_.mixture(tolerance), [this](double r) { return profile_(r * r, r).value; },
        variance(), per_axis(dimension));
  }

  void tile(const Points& a, const Points& b, Block out) const {
    const Pairs pairs(b, per_axis(a.cols()));
    const Pack variance(this->variance());
    const Profile profile = profile_;
    for_each_pack(a, [&](Index row, Index count, const Pack* point) {
      double* const top = out.data() + row;
      const Index stride = out.outerStride();
      pairs.for_each_distance(point, [&](Index column, Pack r2) {
        simd::store(variance * profile(r2, simd::sqrt(r2)).value, top + column * stride, count);
      });
    });
  }

  /// Adds K(a, b) weights to `out`, with no tile between.
  bool add_times(const Points& a, const Points& b, const double* weights, double* out) const {
    if (std::same_as<Profile, RbfProfile> &&
        add_nearby_gaussians(a, b, per_axis(a.cols()), variance(), weights, out)) {
      return true;
    }
    const Pairs pairs(b, per_axis(a.cols()));
    const Profile profile = profile_;
    for_each_pack(a, [&](Index row, Index count, const Pack* point) {
      Pack total(0.0);
      pairs.for_each_distance(point, [&](Index column, Pack r2) {
        total = simd::mul_add(Pack(weights[column]), profile(r2, simd::sqrt(r2)).value, total);
      });
      simd::store(simd::mul_add(total, Pack(variance()), simd::load(out + row, count)), out + row,
                  count);
    });
    return true;
  }

  [[nodiscard]] Vector weighted_gradient(const Points& a, const Points& b,
                                         const ConstBlock& weights) const {
    const Index dimension = a.cols();
    const Pairs pairs(b, per_axis(dimension));
    std::vector<Pack> sums(2 + dimension, Pack(0.0));
    std::vector<Pack> slopes(b.rows());
    for_each_pack(a, [&](Index row, Index count, const Pack* point) {
      Pack value_sum(0.0);
      Pack shape_sum(0.0);
      pairs.for_each_distance(point, [&](Index column, Pack r2) {
        const Pack weight = simd::load(column_of(weights, column) + row, count);
        const auto terms = profile_(r2, simd::sqrt(r2));
        value_sum = simd::mul_add(weight, terms.value, value_sum);
        shape_sum = simd::mul_add(weight, terms.shape_slope, shape_sum);
        slopes[column] = weight * terms.slope;
      });
      sums.front() += value_sum;
      sums.back() += shape_sum;
      for (Index axis = 0; axis < dimension; ++axis) {
        sums[1 + axis] += pairs.weighted_square_lags(axis, point[axis], slopes.data());
      }
    });
    Vector totals(2 + dimension);
    for (Index p = 0; p < totals.size(); ++p) {
      totals[p] = simd::sum(sums[p]);
    }
    return radial_gradient(totals, variance(), pairs.inverse_lengthscales, Profile::has_shape);
  }

 private:
  using Pack = simd::Pack;

  static Index parameter_count(Index dimension) {
    return 1 + dimension + (Profile::has_shape ? 1 : 0);
  }

  Profile profile_;
};

}  // namespace detail

/// The squared exponential kernel, exp(-r^2/2), for very smooth functions. Here and below, r is the
/// distance after each axis is divided by its lengthscale.
using Rbf = detail::Radial<detail::RbfProfile>;

/// The Matern kernel with nu = 1/2, exp(-r), for functions that are continuous but rough.
using Matern12 = detail::Radial<detail::MaternProfile<1>>;

/// The Matern kernel with nu = 3/2, (1 + t) exp(-t) with t = sqrt(3) r, for functions with one
/// derivative.
using Matern32 = detail::Radial<detail::MaternProfile<3>>;

/// The Matern kernel with nu = 5/2, (1 + t + t^2/3) exp(-t) with t = sqrt(5) r, for functions with
/// two derivatives.
using Matern52 = detail::Radial<detail::MaternProfile<5>>;

/// (1 + r^2/(2 alpha))^-alpha, for smooth functions that vary on several scales at once.
using RationalQuadratic = detail::Radial<detail::RationalQuadraticProfile>;

#ifdef BQUAD_COMPILED
extern template detail::AnyKernel::AnyKernel(const Rbf&, Index);
extern template detail::AnyKernel::AnyKernel(const Matern12&, Index);
extern template detail::AnyKernel::AnyKernel(const Matern32&, Index);
extern template detail::AnyKernel::AnyKernel(const Matern52&, Index);
extern template detail::AnyKernel::AnyKernel(const RationalQuadratic&, Index);
#endif

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/radial.ipp>
#endif
