#pragma once

// Whether the rows are a folded lattice mapped to the measure, in any order and perhaps rounded.

#include <bquad/measures/any_measure.hpp>
#include <bquad/numerics/rules/rank1_lattice.hpp>
#include <optional>
#include <vector>

namespace bquad::detail {

struct LatticeRows {
  Rank1Lattice lattice;
  /// Each row's index in it.
  std::vector<Index> places;
  /// How far the rows lean from their places on average, in the unit cube. Rounding cancels in
  /// this, but a measure that differs a little from the design's does not.
  double drift = 0;
};

/// It gives up within a few rows on any other design.
std::optional<LatticeRows> recognise_lattice(const Points& x, const AnyMeasure& measure);

/// The size of the `lattice_design` of which these may be some rows, if that is a power of two; or
/// 0.
Index enclosing_lattice_size(const Points& x, const AnyMeasure& measure);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/lattice_rows.ipp>
#endif
