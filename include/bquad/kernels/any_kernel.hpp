#pragma once

#include <bquad/kernels/batching.hpp>
#include <memory>
#include <optional>
#include <typeinfo>

namespace bquad::detail {

/// A kernel in a known dimension, with its type erased behind whole tiles. So operators and models
/// are compiled once, and the indirection costs one call for thousands of values.
class AnyKernel {
 public:
  AnyKernel() = default;

  template <Kernel K>
  AnyKernel(const K& kernel, Index dimension)
      : model_(std::make_shared<const Model<K>>(kernel)), dimension_(dimension) {
    parameters_of(kernel, dimension);  // throws if the kernel was made for another dimension
  }

  [[nodiscard]] Index dimension() const { return dimension_; }
  [[nodiscard]] std::string name() const { return model_->name(); }
  [[nodiscard]] bool stationary() const { return model_->stationary(); }

  void tile(const Points& a, const Points& b, const Block& out) const { model_->tile(a, b, out); }

  /// Adds K(a, b) weights to `out`; false if the kernel has no way to do so without tiles.
  [[nodiscard]] bool add_times(const Points& a, const Points& b, const double* weights,
                               double* out) const {
    return model_->add_times(a, b, weights, out);
  }

  [[nodiscard]] Vector weighted_gradient(const Points& a, const Points& b,
                                         const ConstBlock& weights) const {
    return model_->weighted_gradient(a, b, weights);
  }

  /// k(x, x)
  [[nodiscard]] double variance_at(const Vector& x) const {
    Matrix value(1, 1);
    tile(x.transpose(), x.transpose(), value);
    return value(0, 0);
  }

  /// k(x, x) of a stationary kernel.
  [[nodiscard]] double variance() const { return variance_at(Vector::Zero(dimension_)); }

  [[nodiscard]] std::vector<Parameter> parameters() const { return model_->parameters(dimension_); }
  [[nodiscard]] AnyKernel with_parameters(const Vector& values) const {
    return model_->with_parameters(values, dimension_);
  }

  /// Empty unless the kernel is a sum.
  [[nodiscard]] std::vector<AnyKernel> summands() const { return model_->summands(dimension_); }

  /// Empty unless the kernel is a product over two or more axes.
  [[nodiscard]] std::vector<AnyKernel> factors() const {
    return dimension_ > 1 ? model_->factors(dimension_) : std::vector<AnyKernel>();
  }

  [[nodiscard]] std::optional<GaussianSum> gaussian_sum(double tolerance) const {
    return model_->gaussian_sum(dimension_, tolerance);
  }
  [[nodiscard]] std::optional<Spectrum> spectrum() const { return model_->spectrum(dimension_); }

  /// The kernel itself, or null if it has another type.
  template <class K>
  [[nodiscard]] const K* as() const {
    return static_cast<const K*>(model_->target(typeid(K)));
  }

 private:
  struct Interface {
    Interface() = default;
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    virtual ~Interface() = default;

    [[nodiscard]] virtual const void* target(const std::type_info& type) const = 0;
    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual bool stationary() const = 0;
    virtual void tile(const Points& a, const Points& b, const Block& out) const = 0;
    virtual bool add_times(const Points& a, const Points& b, const double* weights,
                           double* out) const = 0;
    [[nodiscard]] virtual Vector weighted_gradient(const Points& a, const Points& b,
                                                   const ConstBlock& weights) const = 0;
    [[nodiscard]] virtual std::vector<Parameter> parameters(Index dimension) const = 0;
    [[nodiscard]] virtual AnyKernel with_parameters(const Vector& values,
                                                    Index dimension) const = 0;
    [[nodiscard]] virtual std::vector<AnyKernel> summands(Index dimension) const = 0;
    [[nodiscard]] virtual std::vector<AnyKernel> factors(Index dimension) const = 0;
    [[nodiscard]] virtual std::optional<GaussianSum> gaussian_sum(Index dimension,
                                                                  double tolerance) const = 0;
    [[nodiscard]] virtual std::optional<Spectrum> spectrum(Index dimension) const = 0;
  };

  template <class K>
  class Model;

  std::shared_ptr<const Interface> model_;
  Index dimension_ = 0;
};

template <class K>
class AnyKernel::Model final : public Interface {
 public:
  explicit Model(K kernel) : kernel_(std::move(kernel)) {}

  [[nodiscard]] const void* target(const std::type_info& type) const override {
    return type == typeid(K) ? &kernel_ : nullptr;
  }
  [[nodiscard]] std::string name() const override { return name_of(kernel_); }
  [[nodiscard]] bool stationary() const override { return StationaryKernel<K>; }

  void tile(const Points& a, const Points& b, const Block& out) const override {
    fill_tile(kernel_, a, b, out);
  }

  bool add_times(const Points& a, const Points& b, const double* weights,
                 double* out) const override {
    constexpr bool fused = requires { kernel_.add_times(a, b, weights, out); };
    if constexpr (fused) {
      kernel_.add_times(a, b, weights, out);
    }
    return fused;
  }

  [[nodiscard]] Vector weighted_gradient(const Points& a, const Points& b,
                                         const ConstBlock& weights) const override {
    return tile_gradient(kernel_, a, b, weights);
  }

  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const override {
    return parameters_of(kernel_, dimension);
  }

  [[nodiscard]] AnyKernel with_parameters(const Vector& values, Index dimension) const override {
    return {with_values(kernel_, values, dimension), dimension};
  }

  [[nodiscard]] std::vector<AnyKernel> summands(Index dimension) const override {
    if constexpr (requires {
                    { kernel_.summands(dimension) } -> std::same_as<std::vector<AnyKernel>>;
                  }) {
      return kernel_.summands(dimension);
    } else {
      return {};
    }
  }

  [[nodiscard]] std::vector<AnyKernel> factors([[maybe_unused]] Index dimension) const override {
    std::vector<AnyKernel> axes;
    if constexpr (ProductKernel<K>) {
      for (Index axis = 0; axis < dimension; ++axis) {
        axes.emplace_back(kernel_.factor(axis, dimension), 1);
      }
    }
    return axes;
  }

  [[nodiscard]] std::optional<GaussianSum> gaussian_sum(
      [[maybe_unused]] Index dimension, [[maybe_unused]] double tolerance) const override {
    if constexpr (GaussianSumKernel<K>) {
      return kernel_.gaussian_sum(dimension, tolerance);
    } else {
      return std::nullopt;
    }
  }

  [[nodiscard]] std::optional<Spectrum> spectrum([[maybe_unused]] Index dimension) const override {
    if constexpr (SpectralKernel<K>) {
      return erase_spectrum(kernel_.spectrum(dimension));
    } else {
      return std::nullopt;
    }
  }

 private:
  K kernel_;
};

}  // namespace bquad::detail
