#pragma once

// Every family of the default model, and the fit that asks each in turn for its members.

#include <bquad/ensemble/members/family.hpp>
#include <memory>

namespace bquad::detail {

/// `cheaper` are the fits of cheaper versions of the function.
std::shared_ptr<const Ensemble> fit_ensemble(Table table, const AnyMeasure& measure,
                                             const Settings& settings,
                                             const Ensembles& cheaper = {});

/// Throws `UnknownMember` if no family has the record's name.
SharedPrior load_prior(const Record& record, const Loading& loading);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/families.ipp>
#endif
