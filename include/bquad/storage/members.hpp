#pragma once

// An ensemble's members and their answers, from which it is rebuilt with no search.

#include <bquad/ensemble/ensemble.hpp>
#include <bquad/ensemble/records/record.hpp>
#include <bquad/storage/tables.hpp>
#include <memory>

namespace bquad::detail {

/// Raise it with any change to what the members' records hold or mean. A fit that has another is
/// fitted again from its rows.
inline constexpr Index members_version = 1;

Record ensemble_record(const Ensemble& ensemble);

/// `cheaper` are the levels before it.
std::shared_ptr<const Ensemble> load_ensemble(const Record& record, const GivenTable& given,
                                              const AnyMeasure& measure, const Ensembles& cheaper);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/storage/members.ipp>
#endif
