#pragma once

// One way to ask any kernel for a tile of values or a gradient. Built-in kernels have tuned
// members; a user's kernel is batched and differentiated here.

#include <bquad/core/columns.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/kernels/kernel.hpp>
#include <cmath>
#include <string>
#include <vector>

namespace bquad::detail {

template <Kernel K>
double pair_value(const K& kernel, const Vector& a, const Vector& b, Vector& lag) {
  if constexpr (StationaryKernel<K>) {
    lag = a - b;
    return kernel.at_lag(lag);
  } else {
    return kernel(a, b);
  }
}

template <Kernel K>
double pair_value(const K& kernel, const Vector& a, const Vector& b) {
  Vector lag;
  return pair_value(kernel, a, b, lag);
}

/// Calls body(i, j, a_i, b_j) for every pair of rows.
void for_each_pair(const Points& a, const Points& b,
                   FunctionRef<void(Index, Index, const Vector&, const Vector&)> body);

/// Sets out(i, j) = k(a_i, b_j).
template <Kernel K>
void fill_tile(const K& kernel, const Points& a, const Points& b, Block out) {
  if constexpr (requires { kernel.tile(a, b, out); }) {
    kernel.tile(a, b, out);
  } else {
    Vector lag;
    for_each_pair(a, b, [&](Index i, Index j, const Vector& first, const Vector& second) {
      out(i, j) = require_finite("the kernel's value", pair_value(kernel, first, second, lag));
    });
  }
}

template <Kernel K>
Matrix tile_of(const K& kernel, const Points& a, const Points& b) {
  Matrix tile(a.rows(), b.rows());
  fill_tile(kernel, a, b, tile);
  return tile;
}

template <Kernel K>
std::vector<Parameter> parameters_of([[maybe_unused]] const K& kernel,
                                     [[maybe_unused]] Index dimension) {
  if constexpr (TrainableKernel<K>) {
    return kernel.parameters(dimension);
  } else {
    return {};
  }
}

template <Kernel K>
K with_values(const K& kernel, [[maybe_unused]] const Vector& values,
              [[maybe_unused]] Index dimension) {
  if constexpr (TrainableKernel<K>) {
    return kernel.with_parameters(values, dimension);
  } else {
    return kernel;
  }
}

/// The gradient in the parameters of sum_ij weights(i, j) k(a_i, b_j).
template <Kernel K>
Vector tile_gradient(const K& kernel, const Points& a, const Points& b, const ConstBlock& weights) {
  if constexpr (requires { kernel.weighted_gradient(a, b, weights); }) {
    return kernel.weighted_gradient(a, b, weights);
  } else {
    const std::vector<Parameter> parameters = parameters_of(kernel, a.cols());
    Vector total = Vector::Zero(std::ssize(parameters));
    if constexpr (requires { kernel.gradient(total, total); }) {
      for_each_pair(a, b, [&](Index i, Index j, const Vector& first, const Vector& second) {
        const Vector gradient = kernel.gradient(first, second);
        require_parameter_count(gradient, total.size());
        total += weights(i, j) * gradient;
      });
    } else {
      for (Index p = 0; p < total.size(); ++p) {
        const auto moved = [&](double step) {
          Vector values = values_of(parameters);
          values[p] += step;
          return tile_of(with_values(kernel, values, a.cols()), a, b);
        };
        // Fourth order, since the weights of an ill-conditioned fit magnify any error.
        const double step = 1e-3 * (parameters[p].value == 0 ? 1 : std::abs(parameters[p].value));
        const Matrix difference =
            8 * (moved(step) - moved(-step)) - (moved(2 * step) - moved(-2 * step));
        total[p] = weights.cwiseProduct(difference).sum() / (12 * step);
      }
    }
    return total;
  }
}

template <Kernel K>
std::string name_of([[maybe_unused]] const K& kernel) {
  if constexpr (requires { std::string(kernel.name()); }) {
    return kernel.name();
  } else {
    return "custom";
  }
}

/// Gives a kernel that has `tile`, which fills a block of the kernel matrix, the members for one
/// pair of points.
template <class Derived>
class TiledKernel {
 public:
  /// The covariance of the function's values at two points. Throws `std::invalid_argument` if their
  /// sizes differ, or do not suit the kernel's lengthscales.
  double operator()(const Vector& a, const Vector& b) const {
    require_pair(a, b);
    return tile_of(self(), transposed(a), transposed(b))(0, 0);
  }

  /// The derivative of that covariance in each hyperparameter, in the order of `parameters`.
  [[nodiscard]] Vector gradient(const Vector& a, const Vector& b) const {
    require_pair(a, b);
    return tile_gradient(self(), transposed(a), transposed(b), Matrix::Ones(1, 1));
  }

 protected:
  [[nodiscard]] double from_origin(const Vector& lag) const {
    return (*this)(lag, Vector::Zero(lag.size()));
  }

 private:
  [[nodiscard]] const Derived& self() const { return static_cast<const Derived&>(*this); }

  static void require_pair(const Vector& a, const Vector& b) {
    require(a.size() == b.size() && a.size() > 0, "a has ", a.size(), " values and b has ",
            b.size(), ", but they must be points of one dimension");
  }
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/erased/batching.ipp>
#endif
