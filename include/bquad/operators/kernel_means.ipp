#pragma once

#include <algorithm>
#include <bquad/kernels/screened.hpp>
#include <bquad/kernels/unordered.hpp>
#include <bquad/measures/discrete.hpp>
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
  return {at(x), Vector::Constant(1, total()), Vector::Ones(1), 0, error()};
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
  for (Index r = 0; r < whole.z.cols(); ++r) {
    const Index other = std::min(r, part.z.cols() - 1);
    if (how == Combine::sum) {
      whole.z.col(r) += part.z.col(other);
      whole.totals[r] += part.totals[other];
    } else {
      whole.z.col(r).array() *= part.z.col(other).array();
      whole.totals[r] *= part.totals[other];
    }
  }
  whole.error = how == Combine::sum ? whole.error + part.error
                                    : whole.error * part_scale + part.error * scale;
  scale = how == Combine::sum ? scale + part_scale : scale * part_scale;
}

BQUAD_INLINE KernelMeans combined(Combine how, std::vector<KernelMeans> pieces) {
  const auto parts = std::make_shared<const std::vector<KernelMeans>>(std::move(pieces));
  const auto fold = [how, parts](const std::function<Replicates(const KernelMeans&, Index)>& ask) {
    Replicates whole = ask(parts->front(), 0);
    double scale = parts->front().scale;
    for (Index i = 1; i < std::ssize(*parts); ++i) {
      combine(how, whole, scale, ask((*parts)[i], i), (*parts)[i].scale);
    }
    return whole;
  };
  const auto inputs = [how](const Points& x, Index i) {
    return x.middleCols(how == Combine::sum ? 0 : i, how == Combine::sum ? x.cols() : 1);
  };
  const auto scalars = [fold](const std::function<double(const KernelMeans&)>& total,
                              const std::function<double(const KernelMeans&)>& error) {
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

/// Under independent inputs, each categorical axis gives a factor: the likeness, or 1 with the
/// probability of the point's own category.
inline std::optional<KernelMeans> unordered_means(const Unordered& kernel,
                                                  const AnyMeasure& measure,
                                                  const Accuracy& accuracy, const LeafRule& leaf) {
  std::vector<Marginal> marginals = measure.marginals;
  double pair_factor = 1;
  for (Index i = 0; i < kernel.likenesses().size(); ++i) {
    Marginal& law = marginals[kernel.axes()[i]];
    pair_factor *= std::lerp(kernel.likenesses()[i], 1.0,
                             Numbers(local_law(law).atoms.weights).values().squaredNorm());
    law = marginal::discrete(Unordered::common_value);
  }
  std::optional<KernelMeans> means =
      decompose(kernel.within(), erase_measure(Independent(marginals)), accuracy, leaf);
  if (!means) {
    return std::nullopt;
  }
  const auto factors = [kernel, laws = measure.marginals](const Points& x) {
    Vector products = Vector::Ones(x.rows());
    for (Index i = 0; i < kernel.likenesses().size(); ++i) {
      const Marginal& law = laws[kernel.axes()[i]];
      for (Index row = 0; row < x.rows(); ++row) {
        products[row] *=
            std::lerp(kernel.likenesses()[i], 1.0,
                      local_law(law).has_atoms() ? law.density(x(row, kernel.axes()[i])) : 0);
      }
    }
    return products;
  };
  means->at = [=, within = means->at](const Points& x) -> Vector {
    return within(kernel.collapsed(x)).cwiseProduct(factors(x));
  };
  means->total = Lazy<double>([=, within = means->total] { return pair_factor * within(); });
  means->replicates = nullptr;
  return means;
}

inline std::optional<KernelMeans> screened_means(const Screened& kernel, const AnyMeasure& measure,
                                                 const Accuracy& accuracy, const LeafRule& leaf) {
  std::vector<Marginal> marginals;
  for (const Index axis : kernel.axes()) {
    marginals.push_back(measure.marginals[axis]);
  }
  std::optional<KernelMeans> means =
      decompose(kernel.within(), erase_measure(Independent(marginals)), accuracy, leaf);
  if (means) {
    means->at = [kernel, within = means->at](const Points& x) { return within(kernel.kept(x)); };
    means->replicates = nullptr;
  }
  return means;
}

BQUAD_INLINE std::optional<KernelMeans> decompose(const AnyKernel& kernel,
                                                  const AnyMeasure& measure, Accuracy accuracy,
                                                  const LeafRule& leaf) {
  if (const auto* unordered = kernel.as<Unordered>(); unordered != nullptr && measure.factors()) {
    return unordered_means(*unordered, measure, accuracy, leaf);
  }
  if (const auto* screened = kernel.as<Screened>(); screened != nullptr && measure.factors()) {
    return screened_means(*screened, measure, accuracy, leaf);
  }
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
