#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/training/search_space.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/spectra/features.hpp>
#include <cmath>
#include <tuple>

namespace bquad::detail {

BQUAD_INLINE Vector lengthscales_of(const AnyKernel& kernel) {
  Vector shortest = Vector::Constant(kernel.dimension(), infinity);
  for (const Parameter& parameter : kernel.parameters()) {
    if (parameter.role == Parameter::Role::length) {
      shortest[parameter.axis] = std::min(shortest[parameter.axis], parameter.value);
    }
  }
  return is_finite(shortest.minCoeff()) ? shortest : Vector();
}

BQUAD_INLINE AnyKernel stretched(const AnyKernel& kernel, const Vector& factors) {
  std::vector<Parameter> parameters = kernel.parameters();
  for (Parameter& parameter : parameters) {
    if (parameter.role == Parameter::Role::length || parameter.role == Parameter::Role::period) {
      parameter.value *= factors[parameter.axis];
    } else if (parameter.role == Parameter::Role::frequency) {
      parameter.value /= factors[parameter.axis];
    }
  }
  return kernel.with_parameters(values_of(parameters));
}

/// The strongest angular frequency of the values along each axis.
inline Vector dominant_frequencies(const Observations& data, const Vector& spreads) {
  const Index count = std::min(Index{2048}, 8 * data.size());
  const Vector departures =
      tabulate(data.size(), [&, mean = data.y.mean()](Index i) { return data.y[i] - mean; });
  Vector dominant(spreads.size());
  for (Index axis = 0; axis < spreads.size(); ++axis) {
    const Matrix candidates = tabulate(count, 1, [&](Index i, Index) {
      return static_cast<double>(i + 1) * (0.1 / spreads[axis]);
    });
    const Vector power = periodogram(
        tabulate(data.size(), [&](Index i) { return data.x(i, axis) - data.x(0, axis); }),
        departures, candidates);
    dominant[axis] =
        candidates(std::max_element(power.data(), power.data() + count) - power.data(), 0);
  }
  return dominant;
}

BQUAD_INLINE SearchSpace::SearchSpace(AnyKernel kernel, const Observations& data, Vector spreads,
                                      const FitOptions& options)
    : kernel_(std::move(kernel)),
      parameters_(kernel_.parameters()),
      spreads_(std::move(spreads)),
      count_(std::ssize(parameters_)),
      bounds_{Vector(count_ + 1), Vector(count_ + 1)} {
  bool anchored = false;  // the amplitude is found separately, so one variance is redundant
  for (Index p = 0; p < count_; ++p) {
    const Parameter& parameter = parameters_[p];
    require(parameter.axis >= 0 && parameter.axis < spreads_.size(),
            "a kernel parameter is for axis ", parameter.axis, ", but the dimension is ",
            spreads_.size());
    require(parameter.role == Role::frequency || parameter.value > 0, "kernel parameter ", p,
            " is ", parameter.value, ", but its role needs a positive value");
    std::tie(bounds_.lower[p], bounds_.upper[p]) = limits(parameter.role);
    if (parameter.role == Role::variance && (!anchored || !options.learn_mean_and_amplitude)) {
      hold(p, 0);
      anchored = true;
    }
  }
  hold_lengthscales(options.fixed_lengthscales);
  require(options.learn_mean_and_amplitude || data.noise_given(),
          "noise_variance is not given, but must be if learn_mean_and_amplitude is false");
  bounds_.lower[count_] = std::log(data.noise_given() ? 1e-12 : noise_floor(data.size()) / 4);
  bounds_.upper[count_] = std::log(1e4);
  if (!options.learn_mean_and_amplitude) {
    hold(count_, -std::log(variances(kernel_, data.x).mean()));
  }
}

BQUAD_INLINE Vector SearchSpace::encode(const Hyperparameters& at) const {
  const Vector values = values_of(at.kernel.parameters());
  Vector point = Vector::Constant(count_ + 1, at.log_nugget);
  for (Index p = 0; p < count_; ++p) {
    point[p] = parameters_[p].role == Role::frequency ? values[p] / unit(p)
                                                      : std::log(values[p] / unit(p));
  }
  return clamp_to(bounds_, point);
}

BQUAD_INLINE Hyperparameters SearchSpace::decode(const Vector& point) const {
  return {kernel_.with_parameters(values(point)), point[count_]};
}

BQUAD_INLINE Objective SearchSpace::objective(const Likelihood& likelihood,
                                              const Observations& data) const {
  return [this, &likelihood, &data](const Vector& point, Vector* gradient) {
    const double loss = likelihood(decode(point).kernel, point[count_], data, gradient);
    if (gradient != nullptr && is_finite(loss)) {
      const Vector at = values(point);
      for (Index p = 0; p < count_; ++p) {
        (*gradient)[p] *= parameters_[p].role == Role::frequency ? unit(p) : at[p];
      }
    }
    return loss;
  };
}

BQUAD_INLINE std::vector<Vector> SearchSpace::starts(const Observations& data, bool fine) const {
  std::vector<Vector> bases{encode({kernel_})};
  if (std::any_of(parameters_.begin(), parameters_.end(), [](const Parameter& p) {
        return p.role == Role::period || p.role == Role::frequency;
      })) {
    bases.push_back(tuned_to(dominant_frequencies(data, spreads_), bases.front()));
  }
  std::vector<Vector> all;
  const Vector shortest = lengthscales_of(kernel_);
  for (Vector start : bases) {
    for (const double multiple : fine ? std::vector{0.15, 0.5} : std::vector{0.15, 0.5, 1.5, 5.0}) {
      for (Index p = 0; p < count_ && shortest.size() > 0; ++p) {
        if (parameters_[p].role == Role::length) {  // the terms of a sum keep their ratios
          start[p] = std::log(multiple *
                              std::sqrt(static_cast<double>(std::count_if(
                                  shortest.data(), shortest.data() + shortest.size(), is_finite))) *
                              parameters_[p].value / shortest[parameters_[p].axis]);
        }
      }
      all.push_back(clamp_to(bounds_, start));
    }
  }
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

BQUAD_INLINE std::pair<double, double> SearchSpace::limits(Role role) {
  switch (role) {
    case Role::frequency:
      return {-1e6, 1e6};
    case Role::variance:
      return {std::log(1e-12), std::log(1e12)};
    case Role::shape:
      return {std::log(1e-6), std::log(1e4)};
    default:
      return {std::log(1e-4), std::log(longest_lengthscale)};
  }
}

BQUAD_INLINE double SearchSpace::unit(Index p) const {
  const Parameter& parameter = parameters_[p];
  if (parameter.role == Role::length || parameter.role == Role::period) {
    return spreads_[parameter.axis];
  }
  return parameter.role == Role::frequency
             ? 1 / spreads_[parameter.axis]
             : (parameter.role == Role::variance ? parameter.value : 1);
}

BQUAD_INLINE Vector SearchSpace::values(const Vector& point) const {
  Vector at(count_);
  for (Index p = 0; p < count_; ++p) {
    at[p] = unit(p) * (parameters_[p].role == Role::frequency ? point[p] : std::exp(point[p]));
  }
  return at;
}

BQUAD_INLINE void SearchSpace::hold(Index p, double coordinate) {
  bounds_.lower[p] = bounds_.upper[p] = coordinate;
}

BQUAD_INLINE void SearchSpace::hold_lengthscales(const std::map<Index, double>& fixed) {
  for (const auto& [axis, lengthscale] : fixed) {
    require_positive("a fixed lengthscale", lengthscale);
    bool found = false;
    for (Index p = 0; p < count_; ++p) {
      if (parameters_[p].role == Role::length && parameters_[p].axis == axis) {
        hold(p, std::log(lengthscale / unit(p)));
        found = true;
      }
    }
    require(found, "fixed_lengthscales names axis ", axis, ", but the kernel ", kernel_.name(),
            " has no lengthscale in the units of that axis");
  }
}

BQUAD_INLINE Vector SearchSpace::tuned_to(const Vector& frequencies, Vector point) const {
  std::vector<bool> taken(frequencies.size());
  for (Index p = 0; p < count_; ++p) {
    const Index axis = parameters_[p].axis;
    if (parameters_[p].role == Role::period) {
      point[p] = std::log(two_pi / frequencies[axis] / unit(p));
    } else if (parameters_[p].role == Role::frequency && !taken[axis]) {
      point[p] = frequencies[axis] / unit(p);
      taken[axis] = true;
    }
  }
  return point;
}

}  // namespace bquad::detail
