#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/curves/output_set.hpp>
#include <bquad/analysis/functions/derived_function.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/outputs.hpp>
#include <limits>
#include <map>
#include <mutex>
#include <utility>

namespace bquad {
namespace detail {

inline bool is_infinite(double value) { return !is_finite(value) && (value > 1 || value < -1); }

inline void require_usable_outputs(const Points& x, const ConstBlock& ys, const AnyMeasure& measure,
                                   const IntegrateOptions& options) {
  require(ys.cols() > 0, "ys has no columns, but must have one for each output");
  require(x.rows() == ys.rows(), "x has ", x.rows(), " rows and ys has ", ys.rows(),
          ", but each run needs a row of both");
  require_points("x", x, measure.dimension);
  require(ys.cols() == 1 || options.gradients.size() == 0, "gradients are given, but ys has ",
          ys.cols(), " columns; call fit for each, with its own gradients");
  require_memory_for_outputs(ys, options.memory_budget);
  const auto [lower, upper] = Settings(options).bounds;
  for (Index column = 0; column < ys.cols(); ++column) {
    Index count = 0;
    for (Index row = 0; row < ys.rows(); ++row) {
      const double value = ys(row, column);
      require(!is_infinite(value), "ys(", row, ", ", column, ") is ", value,
              ", but must be finite, or NaN if it is missing");
      require(!is_finite(value) || (value >= lower && value <= upper), "ys(", row, ", ", column,
              ") is ", value, ", but bounds are from ", lower, " to ", upper);
      count += is_finite(value) ? 1 : 0;
    }
    require(count > 1, "column ", column, " of ys has ", count, count == 1 ? " value" : " values",
            ", but a fit needs at least 2");
  }
}

/// The options for these rows alone. The others are runs that failed.
inline IntegrateOptions options_for_rows(IntegrateOptions options, const Points& x,
                                         const std::vector<Index>& rows) {
  if (std::ssize(rows) == x.rows()) {
    return options;
  }
  const std::vector<Index> places = places_among(rows, x.rows());
  std::vector<Index> missing = every_row(x.rows());
  std::erase_if(missing, [&](Index row) { return places[row] >= 0; });
  if (options.failed_points.rows() > 0) {
    require_points("failed_points", options.failed_points, x.cols());
  }
  options.failed_points = options.failed_points.rows() > 0
                              ? stack_rows(options.failed_points, select_rows(x, missing))
                              : select_rows(x, missing);
  if (options.noise_variance.given()) {
    options.noise_variance =
        select_rows(broadcast("noise_variance", options.noise_variance.values(), x.rows()), rows);
  }
  if (options.gradients.rows() == x.rows()) {
    options.gradients = select_rows(options.gradients, rows);
  }
  return options;
}

BQUAD_INLINE Outputs fit_erased_outputs(const Points& x, const ConstBlock& ys,
                                        const AnyMeasure& measure,
                                        const IntegrateOptions& options) {
  require_usable_outputs(x, ys, measure, options);
  OutputFits fits{.x = x, .ys = ys, .bounds = options.bounds};
  // A file keeps only one kind of NaN.
  transform_entries(fits.ys, [](double value) {
    return is_finite(value) ? value : std::numeric_limits<double>::quiet_NaN();
  });
  if (options.noise_variance.given()) {
    const Vector noise =
        require_each("noise_variance", options.noise_variance, require_non_negative);
    fits.stated_noise = broadcast("noise_variance", noise, x.rows()).mean();
  }
  const std::vector<CurveColumns> curves = find_curves(x, ys, options.seed);
  std::vector<bool> is_shared(ys.cols());
  for (const CurveColumns& curve : curves) {
    for (const Index column : curve.columns) {
      is_shared[column] = true;
    }
  }
  const Index steps = std::ssize(curves) + std::count(is_shared.begin(), is_shared.end(), false);
  Index step = 0;
  for (const CurveColumns& curve : curves) {
    const std::vector<Index> rows = rows_with_values(ys.col(curve.columns.front()));
    const Matrix points = select_rows(x, rows);
    // A component has neither the values' units nor their bounds.
    IntegrateOptions own = options_for_rows(options, x, rows);
    own.noise_variance = {};
    own.bounds = IntegrateOptions().bounds;
    const Progress progress = part_of(options.progress, step++, steps);
    fits.curves.push_back(fit_curve(curve, points, curve_values(ys, curve.columns), options.seed,
                                    [&](const Vector& scores, Index place) {
                                      own.progress = part_of(progress, place,
                                                             most_fitted_components(points.rows()));
                                      return fit_surrogate(points, scores, measure, own).model();
                                    }));
  }
  for (Index column = 0; column < ys.cols(); ++column) {
    if (!is_shared[column]) {
      const std::vector<Index> rows = rows_with_values(ys.col(column));
      IntegrateOptions own = options_for_rows(options, x, rows);
      own.progress = part_of(options.progress, step++, steps);
      fits.separate.emplace(column, fit_surrogate(select_rows(x, rows),
                                                  select_rows(ys.col(column), rows), measure, own)
                                        .model());
    }
  }
  return Outputs(shared_new<const OutputSet>(std::move(fits)));
}

inline Box checked_limits(const Numbers& lower, const Numbers& upper, Index count) {
  Box limits{broadcast("lower", lower.values(), count), broadcast("upper", upper.values(), count)};
  for (Index output = 0; output < count; ++output) {
    const double from = limits.lower[output];
    const double to = limits.upper[output];
    require((is_finite(from) || (is_infinite(from) && from < 0)) &&
                (is_finite(to) || (is_infinite(to) && to > 0)) && from <= to,
            "the limits of output ", output, " are ", from, " and ", to,
            ", but must be numbers with lower <= upper; an end with no limit is infinite");
  }
  return limits;
}

}  // namespace detail

/// Those of the separate outputs, and of the one other that was last asked for, since a long curve
/// could not keep the answers of all.
struct Outputs::Surrogates {
  std::mutex mutex;
  std::map<Index, Surrogate> kept;
  Index last_shared = -1;
};

BQUAD_INLINE Outputs::Outputs(std::shared_ptr<const detail::OutputSet> set, bool without_noise)
    : set_(std::move(set)),
      surrogates_(detail::shared_new<Surrogates>()),
      without_noise_(without_noise) {}

BQUAD_INLINE Index Outputs::size() const { return set_->size(); }
BQUAD_INLINE const Matrix& Outputs::x() const { return set_->fits().x; }
BQUAD_INLINE const Matrix& Outputs::ys() const { return set_->fits().ys; }

BQUAD_INLINE RunTimeMeasure Outputs::measure() const {
  return RunTimeMeasure(set_->scenario()->measure());
}

BQUAD_INLINE Surrogate Outputs::operator[](Index output) const {
  detail::require_input("output", output, size());
  const std::scoped_lock lock(surrogates_->mutex);
  std::map<Index, Surrogate>& kept = surrogates_->kept;
  if (!kept.contains(output)) {
    if (!set_->is_separate(output)) {
      kept.erase(std::exchange(surrogates_->last_shared, output));
    }
    kept.emplace(output, Surrogate(set_->function(output), false));
  }
  return without_noise_ ? kept.at(output).without_noise() : kept.at(output);
}

BQUAD_INLINE Outputs Outputs::without_noise() const {
  Outputs beneath = *this;
  beneath.without_noise_ = true;
  return beneath;
}

BQUAD_INLINE Outputs Outputs::under_erased(const detail::AnyMeasure& other) const {
  return Outputs(detail::shared_new<const detail::OutputSet>(
                     *set_, set_->scenario()->under(other, set_->settings().input_names)),
                 without_noise_);
}

BQUAD_INLINE Outputs Outputs::given(Index input, double value) const {
  return Outputs(detail::shared_new<const detail::OutputSet>(
                     *set_, set_->scenario()->given(input, value, set_->settings().input_names)),
                 without_noise_);
}

BQUAD_INLINE std::vector<Matrix> Outputs::draws(const detail::Points& x, Index count,
                                                std::uint64_t seed) const {
  detail::require_memory(
      "the draws",
      static_cast<double>(size()) * static_cast<double>(x.rows()) * static_cast<double>(count),
      set_->settings().fit.memory_budget, "ask for fewer draws or points");
  std::vector<Matrix> all;
  for (Index output = 0; output < size(); ++output) {
    all.push_back((*this)[output].draws(x, count, seed));
  }
  return all;
}

BQUAD_INLINE Surrogate Outputs::derived_from(const std::vector<Index>& outputs,
                                             detail::Closure<Vector(const Matrix&)> summary) const {
  const auto outputs_in = [set = set_, outputs](const detail::SharedScenario& scenario) {
    const auto own = scenario == set->scenario()
                         ? set
                         : detail::shared_new<const detail::OutputSet>(*set, scenario);
    std::vector<detail::SharedFunction> functions;
    for (const Index output : outputs) {
      functions.push_back(own->function(output));
    }
    return functions;
  };
  const Matrix values = detail::tabulate(
      x().rows(), std::ssize(outputs),
      [&, &all = ys()](Index row, Index place) { return all(row, outputs[place]); });
  return {detail::shared_new<const detail::DerivedFunction>(std::move(summary), outputs_in, x(),
                                                            values, set_->scenario()),
          without_noise_};
}

BQUAD_INLINE Surrogate Outputs::derived(std::function<double(const Vector& run)> summary) const {
  detail::require(static_cast<bool>(summary),
                  "summary is empty, but must be a function of a run's outputs");
  return derived_from(
      detail::every_row(size()),
      [of_run = std::move(summary), mutex = detail::shared_new<std::mutex>()](const Matrix& runs) {
        const Matrix columns = detail::transposed(runs);
        Vector run(runs.cols());
        const std::scoped_lock lock(*mutex);
        return detail::tabulate(runs.rows(), [&](Index row) {
          std::copy_n(detail::column_of(columns, row), run.size(), run.data());
          const double value = of_run(run);
          detail::require(detail::is_finite(value), "the derived output is ", value,
                          " for a run that the fit thinks possible, but must be finite for all");
          return value;
        });
      });
}

// A run fails if its least margin is negative. The model of each output stays smooth, where one of
// the margin would have kinks.
BQUAD_INLINE Quantity Outputs::chance_within(const std::vector<Index>& outputs,
                                             const Box& limits) const {
  detail::require_probability_measure("probability_within", set_->scenario()->measure());
  std::vector<Index> limited = outputs;
  std::erase_if(limited, [&](Index output) {
    return !detail::is_finite(limits.lower[output]) && !detail::is_finite(limits.upper[output]);
  });
  if (limited.empty()) {
    return {1, {}, {}};
  }
  if (const Index only = limited.front();
      limited.size() == 1 && !detail::is_finite(limits.upper[only] - limits.lower[only])) {
    return (detail::is_finite(limits.lower[only])
                ? (*this)[only].probability_below(limits.lower[only])
                : (*this)[only].probability_above(limits.upper[only]))
        .complement();
  }
  const Vector units = detail::tabulate(std::ssize(limited), [&](Index place) {
    const double spread = detail::column_spreads(set_->function(limited[place])->y())[0];
    return spread > 0 ? spread : 1;
  });
  const auto least_margin = [limited, limits, units](const Matrix& runs) {
    return detail::tabulate(runs.rows(), [&](Index row) {
      double margin = detail::infinity;
      for (Index place = 0; const Index output : limited) {
        const double value = runs(row, place);
        const double own =
            std::min(value - limits.lower[output], limits.upper[output] - value) / units[place++];
        // An output that rests on its limit passes, and must not hide the others' margins.
        margin = std::min(margin, own == 0 ? detail::tuning::margin_on_limit : own);
      }
      return margin;
    });
  };
  Quantity chance = derived_from(limited, least_margin).probability_below(0).complement();
  for (Warning& warning : chance.warnings) {
    if (const std::string_view subject = "The threshold 0 lies";
        warning.message.starts_with(subject)) {
      warning.message.replace(0, subject.size(), "The limits lie");
    }
  }
  return chance;
}

BQUAD_INLINE Quantity Outputs::probability_within(const Numbers& lower,
                                                  const Numbers& upper) const {
  return chance_within(detail::every_row(size()), detail::checked_limits(lower, upper, size()));
}

BQUAD_INLINE std::vector<Quantity> Outputs::probabilities_within(const Numbers& lower,
                                                                 const Numbers& upper) const {
  const Box limits = detail::checked_limits(lower, upper, size());
  std::vector<Quantity> chances;
  for (Index output = 0; output < size(); ++output) {
    chances.push_back(chance_within({output}, limits));
  }
  return chances;
}

}  // namespace bquad
