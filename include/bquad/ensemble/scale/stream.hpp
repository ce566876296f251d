#pragma once

// The default model for a stream. A kernel's low-rank solver sees every row, and the other members
// a sample, and the same rule weights them.

#include <bquad/ensemble/ensemble.hpp>
#include <bquad/ensemble/row_stream.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

/// Checks the stream and the options, and reads it.
Matrix first_block(const RowStream& stream, const AnyMeasure& measure, const Settings& settings);

/// Reads on into `held` for as long as the rows could all be one lattice, which needs them at once.
/// Returns whether it then holds the whole stream.
bool hold_lattice(Matrix& held, const RowStream& stream, const AnyMeasure& measure,
                  const Settings& settings);

/// One for each column of values. `first` is what has been read.
Ensembles fit_streamed_ensembles(Matrix first, const RowStream& stream, const AnyMeasure& measure,
                                 const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/scale/stream.ipp>
#endif
