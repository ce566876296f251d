#pragma once

#include <algorithm>
#include <bquad/core/shared.hpp>
#include <bquad/operators/kernel_means.hpp>
#include <cmath>
#include <memory>

namespace bquad::detail {

BQUAD_INLINE Accuracy accuracy_for(const std::optional<double>& tolerance, double aim,
                                   std::size_t memory_budget) {
  return {tolerance ? require_fraction("tolerance", *tolerance) : aim, tolerance.has_value(),
          memory_budget};
}

BQUAD_INLINE double KernelMeans::relative_error() const { return error() / scale; }

BQUAD_INLINE Replicates KernelMeans::single(const Points& x) const {
  return {at(x), Vector::Constant(1, total()), Vector::Constant(1, 1), 0, error()};
}

BQUAD_INLINE Lazy<double> known(double value) {
  return Lazy<double>([=] { return value; });
}

/// Folds `part`, whose kernel has variance `part_scale`, into `whole`.
inline void combine(Combine how, Replicates& whole, double& scale, Replicates part,
                    double part_scale) {
  if (part.z.cols() > whole.z.cols()) {
    std::swap(whole, part);
    std::swap(scale, part_scale);
  }
  const auto fold = [how](double& into, double value) {
    into = how == Combine::sum ? into + value : into * value;
  };
  for (Index r = 0; r < whole.z.cols(); ++r) {
    const Index other = std::min(r, part.z.cols() - 1);
    for (Index row = 0; row < whole.z.rows(); ++row) {
      fold(whole.z(row, r), part.z(row, other));
    }
    fold(whole.totals[r], part.totals[other]);
  }
  whole.error = how == Combine::sum ? whole.error + part.error
                                    : whole.error * part_scale + part.error * scale;
  fold(scale, part_scale);
}

BQUAD_INLINE KernelMeans combined(Combine how, std::vector<KernelMeans> pieces) {
  const auto parts = shared_new<const std::vector<KernelMeans>>(std::move(pieces));
  const auto fold = [how, parts](FunctionRef<Replicates(const KernelMeans&, Index)> ask) {
    Replicates whole = ask(parts->front(), 0);
    double scale = parts->front().scale;
    for (Index i = 1; i < std::ssize(*parts); ++i) {
      combine(how, whole, scale, ask((*parts)[i], i), (*parts)[i].scale);
    }
    return whole;
  };
  const auto inputs = [how](const Points& x, Index i) {
    return x.block(0, how == Combine::sum ? 0 : i, x.rows(), how == Combine::sum ? x.cols() : 1);
  };
  const auto scalars = [fold](FunctionRef<double(const KernelMeans&)> total,
                              FunctionRef<double(const KernelMeans&)> error) {
    return fold([&](const KernelMeans& part, Index) {
      return Replicates{Matrix(0, 1), Vector::Constant(1, total(part)), {}, 0, error(part)};
    });
  };
  const auto nothing = [](const KernelMeans&) { return 0.0; };

  KernelMeans means;
  means.at = [fold, inputs](const Points& x) -> Vector {
    return fold([&](const KernelMeans& part, Index i) {
             return Replicates{part.at(inputs(x, i)), Vector::Zero(1), {}};
           })
        .z;
  };
  means.total = Lazy<double>([=] {
    return scalars([](const KernelMeans& part) { return part.total(); }, nothing).totals[0];
  });
  means.error = Lazy<double>(
      [=] { return scalars(nothing, [](const KernelMeans& part) { return part.error(); }).error; });
  means.scale = scalars([](const KernelMeans& part) { return part.scale; }, nothing).totals[0];
  for (const KernelMeans& part : *parts) {
    if (means.method.find(part.method) == std::string::npos) {
      means.method += (means.method.empty() ? "" : "+") + part.method;
    }
    if (part.replicates) {
      means.replicates = [fold, inputs](const Points& x) {
        return fold([&](const KernelMeans& each, Index i) {
          return each.replicates ? each.replicates(inputs(x, i)) : each.single(inputs(x, i));
        });
      };
    }
  }
  return means;
}

BQUAD_INLINE std::optional<KernelMeans> decompose(const AnyKernel& kernel,
                                                  const AnyMeasure& measure, Accuracy accuracy,
                                                  const LeafRule& leaf) {
  std::vector<AnyKernel> pieces = kernel.summands();
  const Combine how = pieces.empty() ? Combine::product : Combine::sum;
  if (how == Combine::product && measure.factors()) {
    pieces = kernel.factors();
  }
  if (pieces.empty()) {
    return leaf(kernel, measure, accuracy);
  }
  accuracy.tolerance /= how == Combine::product ? static_cast<double>(pieces.size()) : 1;
  std::vector<KernelMeans> parts;
  for (Index i = 0; i < std::ssize(pieces); ++i) {
    auto part = how == Combine::sum
                    ? decompose(pieces[i], measure, accuracy, leaf)
                    : decompose(pieces[i], axis_measure(measure, i), accuracy, leaf);
    if (!part) {
      return std::nullopt;
    }
    parts.push_back(std::move(*part));
  }
  return combined(how, std::move(parts));
}

BQUAD_INLINE KernelMeans supported(std::optional<KernelMeans> means, const AnyKernel& kernel,
                                   std::string_view complaint, Remedies remedies) {
  if (!means) {
    refuse<Unsupported>(
        {text("for the kernel ", kernel.name(), " and this measure, ", complaint), remedies});
  }
  return std::move(*means);
}

BQUAD_INLINE KernelMeans delivered(KernelMeans means, const Accuracy& accuracy) {
  if (accuracy.demanded && means.relative_error() > accuracy.tolerance) {
    refuse<OverBudget>({text("tolerance is ", accuracy.tolerance, ", but within its memory budget ",
                             means.method, " delivers ", roughly(2 * means.relative_error())),
                        {Remedy::more_memory, Remedy::automatic},
                        "ask for that"});
  }
  return means;
}

}  // namespace bquad::detail
