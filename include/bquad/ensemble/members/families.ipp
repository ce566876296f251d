#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/shared.hpp>
#include <bquad/diagnostics/slips.hpp>
#include <bquad/ensemble/members/families.hpp>
#include <bquad/ensemble/members/gradients.hpp>
#include <bquad/ensemble/members/joint_search.hpp>
#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/ensemble/members/levels/corrections.hpp>
#include <bquad/ensemble/members/low_rank.hpp>
#include <bquad/ensemble/members/regimes/regimes.hpp>
#include <bquad/ensemble/members/ridge.hpp>
#include <bquad/ensemble/members/trends.hpp>
#include <utility>

namespace bquad::detail {

/// Each sees the members of those before it.
inline constexpr std::array families{
    Family{"low rank", add_chosen_low_rank, load_low_rank_prior},
    Family{"kernel", add_kernels_and_trends, load_kernel_prior},
    Family{"polynomial", nullptr, load_polynomial_prior},
    Family{"tones", nullptr, load_tones_prior},
    Family{"gradients", add_sloped_members, nullptr},
    Family{"regimes", add_regimes, load_regimes_prior},
    Family{"ridge", add_ridge, nullptr},
    Family{"correction", add_corrections, load_correction_prior},
};

/// Apart from the list, so that a program that only fits does not compile the loaders.
inline constexpr auto family_adders = [] {
  std::array<void (*)(Fitting&), families.size()> adders{};
  std::transform(families.begin(), families.end(), adders.begin(),
                 [](const Family& family) { return family.add; });
  return adders;
}();

BQUAD_INLINE std::shared_ptr<const Ensemble> fit_ensemble(Table table, const AnyMeasure& measure,
                                                          const Settings& settings,
                                                          const Ensembles& cheaper) {
  Question question(measure, true, settings);
  table.warnings = slip_warnings(table.x(), table.y, question.probes(), settings.input_names);
  Fitting fitting{table, question, settings, cheaper};
  for (const auto add : family_adders) {
    if (add != nullptr) {
      add(fitting);
    }
  }
  return shared_new<const Ensemble>(std::move(table), std::move(fitting.answers), question,
                                    settings);
}

BQUAD_INLINE SharedPrior load_prior(const Record& record, const Loading& loading) {
  for (const Family& family : families) {
    if (family.load != nullptr && family.name == record["family"].words()) {
      return family.load(record, loading);
    }
  }
  fail<UnknownMember>("there is no such family");
}

}  // namespace bquad::detail
