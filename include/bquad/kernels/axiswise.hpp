#pragma once

#include <algorithm>
#include <array>
#include <bquad/kernels/constant.hpp>
#include <bquad/kernels/factors.hpp>
#include <bquad/kernels/matrices/decays.hpp>
#include <concepts>
#include <numeric>
#include <string>
#include <vector>

namespace bquad {
namespace detail {

/// A product over axes of one kind of one-dimensional kernel. `ProductMatern12` and the other
/// aliases below have these members.
template <class Factor>
class Axiswise : public TiledKernel<Axiswise<Factor>> {
  static constexpr Index per_axis = Factor::roles.size();

 public:
  /// Lengthscale 1, and the default options.
  Axiswise() : Axiswise(1) {}

  /// `lengthscales` has one value for every axis, or one for each. Throws `std::invalid_argument`
  /// unless they and the options are positive and finite.
  explicit Axiswise(const Numbers& lengthscales, const typename Factor::Options& options = {})
      : variance_(require_positive("variance", options.variance)) {
    values_[0] = require_each("lengthscales", lengthscales, require_positive);
    if constexpr (per_axis == 2) {
      values_[1] = Factor::second_parameter(options);
    }
  }

  [[nodiscard]] static std::string name() { return Factor::name(); }
  [[nodiscard]] double variance() const { return variance_; }
  [[nodiscard]] const Vector& lengthscales() const { return values_[0]; }
  [[nodiscard]] const Vector& periods() const
    requires std::same_as<Factor, PeriodicFactor>
  {
    return values_[1];
  }

  /// The covariance of the function's values at two points that differ by `lag`.
  [[nodiscard]] double at_lag(const Vector& lag) const { return this->from_origin(lag); }

  /// As for `SpectralKernel`.
  [[nodiscard]] Spectrum spectrum(Index dimension) const {
    std::vector<Spectrum> axes;
    for (const Factor& factor : factors(dimension)) {
      axes.push_back(factor.spectrum());
    }
    return independent_spectrum(axes);
  }

  /// As for `ProductKernel`. Axis 0 carries the variance.
  [[nodiscard]] Axiswise factor(Index axis, Index /*dimension*/) const {
    Axiswise line = *this;
    line.variance_ = axis == 0 ? variance_ : 1;
    for (Vector& values : line.values_) {
      values = Vector::Constant(1, values[values.size() == 1 ? 0 : axis]);
    }
    return line;
  }

  /// On a line, a factor that is made of radial kernels is given as those, whose means are known.
  template <Needs needs>
  [[nodiscard]] std::vector<AnyKernel> summands(Index dimension) const {
    [[maybe_unused]] const Factor line = factors(dimension).front();
    if (dimension == 1) {
      if constexpr (requires { line.radial(1); }) {
        return {AnyKernel::with<needs>(line.radial(variance_), 1)};
      } else if constexpr (requires { line.varying; }) {
        return {AnyKernel::with<needs>(Constant(variance_ * line.blend.level), 1),
                AnyKernel::with<needs>(line.varying.radial(variance_ * line.blend.share), 1)};
      }
    }
    return {};
  }

  /// With its variance multiplied by `factor`, which must be positive.
  [[nodiscard]] Axiswise scaled(double factor) const {
    Axiswise copy = *this;
    copy.variance_ = require_positive("variance", variance_ * factor);
    return copy;
  }

  /// As for `TrainableKernel`: the variance, a lengthscale for each axis, and then any period or
  /// effect for each axis.
  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const {
    std::vector<Parameter> all{{Parameter::Role::variance, variance_}};
    for (Index p = 0; p < per_axis; ++p) {
      append_per_axis(all, Factor::roles[p], expanded(p, dimension));
    }
    return all;
  }

  [[nodiscard]] Axiswise with_parameters(const Vector& values, Index dimension) const {
    require_parameter_count(values, 1 + per_axis * dimension);
    Axiswise copy = *this;
    copy.variance_ = require_each("values", values, require_positive)[0];
    for (Index p = 0; p < per_axis; ++p) {
      copy.values_[p] = values.segment(1 + p * dimension, dimension);
    }
    return copy;
  }

  void tile(const Points& a, const Points& b, Block out) const {
    const std::vector<Factor> axes = factors(a.cols());
    std::vector<Pack> products(b.rows());
    for_each_pack(a, [&](Index row, Index count, const Pack* point) {
      std::fill(products.begin(), products.end(), Pack(variance_));
      for (Index axis = 0; axis < a.cols(); ++axis) {
        const Factor factor = axes[axis];
        for (Index column = 0; column < b.rows(); ++column) {
          products[column] *= factor(point[axis] - Pack(b(column, axis)))[0];
        }
      }
      for (Index column = 0; column < b.rows(); ++column) {
        simd::store(products[column], column_of(out, column) + row, count);
      }
    });
  }

  /// Adds K(a, b) weights to `out`, unless the rows of b are too many lengthscales apart.
  bool add_times(const Points& a, const Points& b, const double* weights, double* out) const
    requires requires(Factor factor) { factor.rate(); }
  {
    const std::vector<Factor> axes = factors(a.cols());
    const Vector rates = tabulate(a.cols(), [&](Index axis) { return axes[axis].rate(); });
    if (b.rows() == 0) {
      return true;
    }
    const Vector centre = copy_of_row(b, 0);
    const Decays columns(b, centre, rates);
    if (largest_magnitude(columns.places) > Decays::reach) {
      return false;
    }
    const Decays rows(a, centre, rates);
    std::vector<Pack> products(b.rows());
    for (Index row = 0; row < a.rows(); row += simd::width) {
      const Index count = a.rows() - row;
      std::transform(weights, weights + b.rows(), products.begin(),
                     [](double weight) { return Pack(weight); });
      for (Index axis = 0; axis < a.cols(); ++axis) {
        const Factor factor = axes[axis];
        const Pack place = simd::load(column_of(rows.places, axis) + row, count);
        const Pack rising = simd::load(column_of(rows.rising, axis) + row, count);
        const Pack falling = simd::load(column_of(rows.falling, axis) + row, count);
        const double* const places = column_of(columns.places, axis);
        const double* const risings = column_of(columns.rising, axis);
        const double* const fallings = column_of(columns.falling, axis);
        for (Index column = 0; Pack & product : products) {
          product *= factor.from_decay(
              simd::abs(place - Pack(places[column])),
              simd::min(rising * Pack(fallings[column]), falling * Pack(risings[column])));
          ++column;
        }
      }
      const Pack total = std::reduce(products.begin(), products.end(), Pack(0.0));
      simd::store(simd::mul_add(total, Pack(variance_), simd::load(out + row, count)), out + row,
                  count);
    }
    return true;
  }

  [[nodiscard]] Vector weighted_gradient(const Points& a, const Points& b,
                                         const ConstBlock& weights) const {
    const Index dimension = a.cols();
    const std::vector<Factor> axes = factors(dimension);
    std::vector<Pack> sums(1 + per_axis * dimension, Pack(0.0));
    std::vector<std::array<Pack, 1 + per_axis>> terms(dimension);
    std::vector<Pack> before(dimension);
    for_each_pack(a, [&](Index row, Index count, const Pack* point) {
      for (Index column = 0; column < b.rows(); ++column) {
        // Products of the factors before and after each axis: a factor may be 0, so no dividing.
        Pack running = simd::load(column_of(weights, column) + row, count);
        for (Index axis = 0; axis < dimension; ++axis) {
          terms[axis] = axes[axis](point[axis] - Pack(b(column, axis)));
          before[axis] = running;
          running *= terms[axis][0];
        }
        sums[0] += running;
        Pack after(variance_);
        for (Index axis = dimension - 1; axis >= 0; --axis) {
          for (Index p = 0; p < per_axis; ++p) {
            sums[1 + p * dimension + axis] += before[axis] * after * terms[axis][1 + p];
          }
          after *= terms[axis][0];
        }
      }
    });
    Vector gradient(std::ssize(sums));
    std::transform(sums.begin(), sums.end(), gradient.data(),
                   [](Pack lanes) { return simd::sum(lanes); });
    return gradient;
  }

 private:
  using Pack = simd::Pack;

  [[nodiscard]] Vector expanded(Index p, Index dimension) const {
    return broadcast(p == 0 ? "lengthscales" : "the kernel's period or effect", values_[p],
                     dimension);
  }

  [[nodiscard]] std::vector<Factor> factors(Index dimension) const {
    Matrix table(per_axis, dimension);
    for (Index p = 0; p < per_axis; ++p) {
      set_row(table, p, expanded(p, dimension));
    }
    std::vector<Factor> axes;
    for (Index axis = 0; axis < dimension; ++axis) {
      axes.emplace_back(column_of(table, axis));
    }
    return axes;
  }

  double variance_;
  std::array<Vector, per_axis> values_;
};

}  // namespace detail

/// Products of one-dimensional Matern kernels, with nu = 1/2, 3/2 and 5/2. They suit functions with
/// kinks along the axes, and differ from the radial ones for d > 1.
using ProductMatern12 = detail::Axiswise<detail::ProfileFactor<detail::MaternProfile<1>>>;
using ProductMatern32 = detail::Axiswise<detail::ProfileFactor<detail::MaternProfile<3>>>;
using ProductMatern52 = detail::Axiswise<detail::ProfileFactor<detail::MaternProfile<5>>>;

/// prod_j (1 + effect_j k_j)/(1 + effect_j), where k_j is an RBF or Matern kernel on axis j. They
/// favour functions in which few inputs interact.
using AnovaRbf = detail::Axiswise<detail::AnovaFactor<detail::RbfProfile>>;
using AnovaMatern12 = detail::Axiswise<detail::AnovaFactor<detail::MaternProfile<1>>>;
using AnovaMatern32 = detail::Axiswise<detail::AnovaFactor<detail::MaternProfile<3>>>;
using AnovaMatern52 = detail::Axiswise<detail::AnovaFactor<detail::MaternProfile<5>>>;

/// exp(-2 sum_j sin^2(pi lag_j / period_j) / l_j^2), for functions that repeat exactly. Its
/// lengthscales have no units.
using Periodic = detail::Axiswise<detail::PeriodicFactor>;

/// Melkumyan and Ramos's kernel of compact support, which is zero once any lag passes its
/// lengthscale. It is a product over axes, because the radial form is not positive definite for d >
/// 1.
using Taper = detail::Axiswise<detail::TaperFactor>;

#ifdef BQUAD_COMPILED
extern template detail::AnyKernel::AnyKernel(const ProductMatern12&, Index);
extern template detail::AnyKernel::AnyKernel(const ProductMatern32&, Index);
extern template detail::AnyKernel::AnyKernel(const ProductMatern52&, Index);
extern template detail::AnyKernel::AnyKernel(const AnovaRbf&, Index);
extern template detail::AnyKernel::AnyKernel(const AnovaMatern12&, Index);
extern template detail::AnyKernel::AnyKernel(const AnovaMatern32&, Index);
extern template detail::AnyKernel::AnyKernel(const AnovaMatern52&, Index);
extern template detail::AnyKernel::AnyKernel(const Periodic&, Index);
extern template detail::AnyKernel::AnyKernel(const Taper&, Index);
#endif

}  // namespace bquad
