#pragma once

#include <bquad/measures/region.hpp>

namespace bquad::detail {

struct Lattice;

/// As `lattice_masses`, at a cost that follows the length of the region's boundary.
Vector region_masses(const Region& region, const Lattice& lattice);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/grid/region_masses.ipp>
#endif
