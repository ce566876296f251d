#pragma once

// Which outputs share their work, and through which link.

#include <bquad/analysis/curves/link.hpp>
#include <bquad/core/types.hpp>
#include <cstdint>
#include <vector>

namespace bquad::detail {

/// Outputs that move together. All have values in the same rows.
struct CurveColumns {
  std::vector<Index> columns;
  LinkKind link = LinkKind::identity;
};

/// Every other output is better fitted alone, or as cheaply.
std::vector<CurveColumns> find_curves(const Points& x, const ConstBlock& ys, std::uint64_t seed);

/// These columns, at the rows where they have values.
Matrix curve_values(const ConstBlock& ys, const std::vector<Index>& columns);

std::vector<Link> links_for(LinkKind kind, const Matrix& values);

/// Each column through its link.
Matrix linked_values(const std::vector<Link>& links, Matrix values);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/curves/grouping.ipp>
#endif
