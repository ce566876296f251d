#pragma once

// The family of regressions on a basis of features: a low-rank method that the user chose, or a
// stream's own model.

#include <bquad/ensemble/members/family.hpp>
#include <bquad/models/low_rank/model.hpp>
#include <optional>

namespace bquad::detail {

/// What the passes over a stream found, since its rows are gone.
struct StreamedSums {
  Sums sums;
  RegressionSettings settings;
  Estimate estimate;
  /// The posterior that they give, if it is at hand.
  std::shared_ptr<const Regression> regression{};
};

/// `bounds` and `rows` are those that the basis was learned for.
SharedPrior low_rank_prior(LearnedBasis learned, Box bounds, double rows,
                           std::optional<StreamedSums> streamed = {});

/// Throws `UnknownMember` if the basis comes out differently.
SharedPrior load_low_rank_prior(const Record& record, const Loading& loading);

void add_chosen_low_rank(Fitting& fitting);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/low_rank.ipp>
#endif
