#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/kernels/erased/batching.hpp>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

namespace bquad::detail {

/// What a job asks of a kernel besides its values, its parameters and its parts. The flags add.
using Needs = unsigned;
inline constexpr Needs needs_values = 0;
inline constexpr Needs needs_spectrum = 1;
inline constexpr Needs needs_training = 2;
inline constexpr Needs needs_all = needs_spectrum | needs_training;

/// A kernel in a known dimension, with its type erased behind whole tiles. So operators and models
/// are compiled once, and the indirection costs one call for thousands of values.
class AnyKernel {
 public:
  AnyKernel() = default;

  template <Kernel K>
  AnyKernel(const K& kernel, Index dimension);

  /// Compiles no more of the kernel than this. Asking it for more throws `std::logic_error`.
  template <Needs needs, Kernel K>
  static AnyKernel with(const K& kernel, Index dimension);

  [[nodiscard]] Index dimension() const { return dimension_; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool stationary() const;

  void tile(const Points& a, const Points& b, const Block& out) const;

  /// Adds K(a, b) weights to `out`; false if the kernel has no quicker way than by tiles.
  [[nodiscard]] bool add_times(const Points& a, const Points& b, const double* weights,
                               double* out) const;

  [[nodiscard]] Vector weighted_gradient(const Points& a, const Points& b,
                                         const ConstBlock& weights) const;

  /// k(x, x)
  [[nodiscard]] double variance_at(const Vector& x) const;

  /// k(x, x) of a stationary kernel.
  [[nodiscard]] double variance() const;

  [[nodiscard]] std::vector<Parameter> parameters() const;
  [[nodiscard]] AnyKernel with_parameters(const Vector& values) const;

  /// Empty unless the kernel is a sum.
  [[nodiscard]] std::vector<AnyKernel> summands() const;

  /// Empty unless the kernel is a product over two or more axes.
  [[nodiscard]] std::vector<AnyKernel> factors() const;

  [[nodiscard]] std::optional<GaussianSum> gaussian_sum(double tolerance) const;
  [[nodiscard]] std::optional<Spectrum> spectrum() const;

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

  template <class K, Needs needs = needs_all>
  class Model;

  template <Needs needs, class K>
  void hold(const K& kernel);

  [[noreturn]] static void fail_without(const char* ability);

  std::shared_ptr<const Interface> model_;
  Index dimension_ = 0;
};

template <class K, Needs needs>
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
    if constexpr (requires { kernel_.add_times(a, b, weights, out); }) {
      return kernel_.add_times(a, b, weights, out);
    } else {
      return false;
    }
  }

  [[nodiscard]] Vector weighted_gradient(const Points& a, const Points& b,
                                         const ConstBlock& weights) const override {
    if constexpr (trains) {
      return tile_gradient(kernel_, a, b, weights);
    } else {
      fail_without("gradient");
    }
  }

  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const override {
    return parameters_of(kernel_, dimension);
  }

  [[nodiscard]] AnyKernel with_parameters(const Vector& values, Index dimension) const override {
    if constexpr (trains) {
      return with<needs>(with_values(kernel_, values, dimension), dimension);
    } else {
      fail_without("with_parameters");
    }
  }

  [[nodiscard]] std::vector<AnyKernel> summands(Index dimension) const override {
    if constexpr (requires { kernel_.template summands<needs>(dimension); }) {
      return kernel_.template summands<needs>(dimension);
    } else {
      return {};
    }
  }

  [[nodiscard]] std::vector<AnyKernel> factors([[maybe_unused]] Index dimension) const override {
    std::vector<AnyKernel> axes;
    if constexpr (ProductKernel<K>) {
      for (Index axis = 0; axis < dimension; ++axis) {
        axes.push_back(with<needs>(kernel_.factor(axis, dimension), 1));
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
    if constexpr ((needs & needs_spectrum) == 0) {
      fail_without("spectrum");
    } else if constexpr (SpectralKernel<K>) {
      return erase_spectrum(kernel_.spectrum(dimension));
    } else {
      return std::nullopt;
    }
  }

 private:
  static constexpr bool trains = (needs & needs_training) != 0;

  K kernel_;
};

/// A kernel whose type is chosen at run time. It already holds an `AnyKernel`.
template <class K>
concept RunTimeKernel = requires(const K& kernel, Index dimension) {
  { kernel.erased(dimension) } -> std::same_as<AnyKernel>;
};

/// What the compile-time checks see: for a run-time kernel, one that passes them all.
template <class K>
struct Checked {
  using Type = K;
};

template <class K>
using CheckedAs = typename Checked<K>::Type;

template <Needs needs, class K>
void AnyKernel::hold(const K& kernel) {
  if constexpr (RunTimeKernel<K>) {
    *this = kernel.erased(dimension_);
  } else {
    parameters_of(kernel, dimension_);  // throws if the kernel was made for another dimension
    const Interface* const model = new Model<K, needs>(kernel);
    model_ = {owner_of(model), model};
  }
}

template <Kernel K>
AnyKernel::AnyKernel(const K& kernel, Index dimension) : dimension_(dimension) {
  hold<needs_all>(kernel);
}

template <Needs needs, Kernel K>
AnyKernel AnyKernel::with(const K& kernel, Index dimension) {
#ifdef BQUAD_COMPILED
  return {kernel, dimension};  // a built-in kernel is already compiled whole
#else
  AnyKernel erased;
  erased.dimension_ = dimension;
  erased.hold<needs>(kernel);
  return erased;
#endif
}

/// The kernel in the type that it had before it was erased.
template <class K>
K unerased(const AnyKernel& kernel) {
  if constexpr (RunTimeKernel<K>) {
    return K(kernel);
  } else {
    return *kernel.as<K>();
  }
}

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/erased/any_kernel.ipp>
#endif
