#pragma once

#include <algorithm>
#include <bquad/analysis/output/plain_sample.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/members/lattice_member.hpp>
#include <bquad/ensemble/members/levels.hpp>
#include <bquad/ensemble/scale/stream.hpp>
#include <bquad/fit.hpp>
#include <memory>
#include <utility>

namespace bquad::detail {

inline FittedModel checked_model(const std::shared_ptr<const Ensemble>& ensemble,
                                 const LatticeMember* lattice = nullptr) {
  const Table& table = ensemble->table();
  const Estimate own = checked_integral(ensemble->integral(), *ensemble);
  FittedModel model{Lazy<std::shared_ptr<const Ensemble>>([=] { return ensemble; }),
                    select_rows(table.data.x, table.places),
                    table.y,
                    bounded(lattice != nullptr ? with_lattice(own, lattice->integral) : own,
                            ensemble->settings().bounds, ensemble->measure().mass),
                    {}};
  Vector weights = ensemble->average().weights();
  if (lattice != nullptr) {
    const Vector shares = lattice_weights(ensemble->integral(), lattice->integral);
    weights *= shares[0];
    model.members.push_back(
        {lattice->integral.kernel, shares[1], lattice->integral.mean, lattice->integral.sd});
  }
  for (Index place = 0; place < weights.size() && weights[place] > 0; ++place) {
    const Estimate each = ensemble->member_integral(place);
    model.members.push_back({each.kernel, weights[place], each.mean, each.sd});
  }
  std::stable_sort(
      model.members.begin(), model.members.end(),
      [](const MemberSummary& a, const MemberSummary& b) { return a.weight > b.weight; });
  return model;
}

BQUAD_INLINE Surrogate fit_surrogate(const Points& x, const ConstBlock& y,
                                     const AnyMeasure& measure, const IntegrateOptions& options) {
  Settings settings(options);
  const std::shared_ptr<const LatticeMember> lattice = fit_lattice_member(x, y, measure, settings);
  if (!lattice) {
    return Surrogate(checked_model(fit_ensemble(x, y, measure, settings)));
  }
  settings.require_within_bounds(y);
  if (lattice->stands_alone()) {
    settings.fit.progress = nullptr;  // it may refer to things that are gone by the first question
  }
  const Lazy<std::shared_ptr<const Ensemble>> others(
      [=] { return fit_ensemble(lattice->x, lattice->y, measure, settings); });
  if (!lattice->stands_alone()) {
    return Surrogate(checked_model(others(), lattice.get()));
  }
  const Estimate& integral = lattice->integral;
  return Surrogate(FittedModel{others,
                               lattice->x,
                               lattice->y,
                               integral,
                               {{integral.kernel, 1, integral.mean, integral.sd}}});
}

/// The same stream, which refuses a value outside the bounds. It refers to its arguments.
inline RowStream within_bounds(const RowStream& stream, Index inputs, const Settings& settings) {
  const auto rows_read = std::make_shared<Index>(0);
  RowStream checked = stream;
  if (stream.read) {
    checked.read = [&stream, &settings, inputs, rows_read] {
      Matrix block = stream.read();
      settings.require_within_bounds(block.rightCols(std::max<Index>(block.cols() - inputs, 0)),
                                     *rows_read);
      *rows_read += block.rows();
      return block;
    };
  }
  if (stream.rewind) {
    checked.rewind = [&stream, rows_read] {
      stream.rewind();
      *rows_read = 0;
    };
  }
  return checked;
}

BQUAD_INLINE std::vector<Surrogate> fit_surrogates(const RowStream& given,
                                                   const AnyMeasure& measure,
                                                   const IntegrateOptions& options) {
  require(options.gradients.size() == 0,
          "gradients are given, but fit_stream takes none; call fit");
  const Settings settings(options);
  const RowStream stream = within_bounds(given, measure.dimension, settings);
  Matrix first = first_block(stream, measure, settings);
  std::vector<Surrogate> surrogates;
  if (hold_lattice(first, stream, measure, settings)) {
    for (Index column = measure.dimension; column < first.cols(); ++column) {
      surrogates.push_back(
          fit_surrogate(first.leftCols(measure.dimension), first.col(column), measure, options));
    }
    return surrogates;
  }
  for (const auto& ensemble : fit_streamed_ensembles(std::move(first), stream, measure, settings)) {
    surrogates.emplace_back(checked_model(ensemble));
  }
  return surrogates;
}

BQUAD_INLINE Surrogate fit_level_surrogate(const std::vector<Level>& levels,
                                           const AnyMeasure& measure,
                                           const IntegrateOptions& options) {
  const FittedLevels fitted = fit_level_ensembles(levels, measure, options);
  FittedModel model = checked_model(fitted.finest);
  model.levels = fitted.summaries;
  return Surrogate(std::move(model));
}

}  // namespace bquad::detail
