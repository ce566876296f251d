#pragma once

// The default model for a stream. A kernel's low-rank solver sees every row, and the other members
// a sample, and the same rule weights them.

#include <bquad/ensemble/ensemble.hpp>
#include <bquad/ensemble/row_stream.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

/// One for each column of values.
std::vector<std::shared_ptr<const Ensemble>> fit_streamed_ensembles(const RowStream& stream,
                                                                    const AnyMeasure& measure,
                                                                    const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/stream.ipp>
#endif
