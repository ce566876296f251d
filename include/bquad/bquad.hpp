#pragma once

// All of bquad, apart from bquad/mpi.hpp.

#include <bquad/active/evidence.hpp>
#include <bquad/active/integrate.hpp>
#include <bquad/core/version.hpp>
#include <bquad/estimator.hpp>
#include <bquad/integrate.hpp>
#include <bquad/kernels/spectral_mixture.hpp>
#include <bquad/kernels/stationary.hpp>
#include <bquad/measures/density.hpp>
#include <bquad/measures/distributions.hpp>
#include <bquad/models/low_rank/sparse_spectrum.hpp>
#include <bquad/sampling/checks.hpp>
#include <bquad/sampling/with_integral.hpp>
