#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/kernels/erased/differentiated.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/exact_process.hpp>
#include <bquad/operators/automatic.hpp>
#include <utility>
#include <vector>

namespace bquad::detail {

/// A slope's kernel mean is the slope of the values' kernel mean, whichever operator finds that.
inline MeansRule stacked_rule(const MeansRule& rule, const Vector& spreads) {
  return [=](const AnyKernel& kernel, double aim) {
    const Differentiated& differentiated = *kernel.as<Differentiated>();
    Vector scales = lengthscales_of(differentiated.within());
    if (!differentiated.is_infinitely_smooth()) {  // the measure's edges show in the means
      scales = scales.cwiseMin(spreads);
    }
    KernelMeans means = rule(differentiated.within(), aim);
    means.at = [scales, at = means.at](const Points& x) -> Vector {
      return differentiate(at, x, scales);
    };
    if (means.replicates) {
      means.replicates = [scales, plain = means.replicates](const Points& x) {
        Replicates found;
        const Matrix z =
            differentiate([&](const Points& moved) { return (found = plain(moved)).z; }, x, scales);
        found.z = z;
        return found;
      };
    }
    return means;
  };
}

// Without the rows B, the residuals there are (P_BB)^-1 (P y)_B.
BQUAD_INLINE Vector shifts_without(const RowGroups& groups, const Vector& weights,
                                   const Matrix& precision, const Vector& solved) {
  Vector shifts(std::ssize(groups));
  for (Index g = 0; g < shifts.size(); ++g) {
    const std::vector<Index>& rows = groups[g];
    Matrix block = precision(rows, rows);
    block.diagonal() *= 1 + epsilon * static_cast<double>(rows.size());
    const CholeskyFactor factor(std::move(block));
    shifts[g] = factor.succeeded() && std::ssize(rows) < solved.size()
                    ? Vector(select_rows(weights, rows))
                          .dot(Vector(factor.solve(select_rows(solved, rows))))
                    : infinity;
  }
  return shifts;
}

BQUAD_INLINE ExactProcess::ExactProcess(Hyperparameters found, const Observations& data,
                                        MeansRule rule, const Execution& execution)
    : found_(std::move(found)), gp_(fitted_gp(found_, data, execution)), rule_(std::move(rule)) {}

BQUAD_INLINE Estimate ExactProcess::summary() const {
  return with_fit_summary({.estimate = {.n = data().size(), .kernel = found_.kernel.name()},
                           .leave_one_out = leave_one_out()},
                          *gp_, found_)
      .estimate;
}

BQUAD_INLINE std::optional<Quadrature> ExactProcess::integral_over(const AnyMeasure& other) const {
  return integral_by(means_rule(Automatic(), other));
}

BQUAD_INLINE IntegralPosterior ExactProcess::weighted_sum(const WeightedPoints& set) const {
  return gp_->weighted_sum(set);
}

BQUAD_INLINE Vector ExactProcess::held_out_shifts(const Vector& weights,
                                                  const RowGroups& groups) const {
  return groups.empty() ? Vector()
                        : shifts_without(groups, weights, gp_->precision(), gp_->solved_values());
}

BQUAD_INLINE Quadrature ExactProcess::integral_by(const MeansRule& rule) const {
  const bool is_stacked = found_.kernel.as<Differentiated>() != nullptr;
  Solution solution =
      fitted_solution(gp_, found_, is_stacked ? stacked_rule(rule, longest_steps(data().x)) : rule);
  return {std::move(solution.estimate), std::move(solution.weights)};
}

}  // namespace bquad::detail
