#pragma once

// The family of Gaussian processes with a kernel, of any smoothness and form.

#include <bquad/ensemble/members/family.hpp>

namespace bquad::detail {

SharedPrior kernel_prior(Hyperparameters found);

SharedPrior load_kernel_prior(const Record& record, const Loading& loading);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/kernel.ipp>
#endif
