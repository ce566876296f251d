#pragma once

#include <bquad/ensemble/records/record.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>

namespace bquad::detail {

/// Its name and its parameters, or the kernels that it is made of. Throws `Unsupported` unless it
/// is built in.
Record kernel_record(const AnyKernel& kernel);

AnyKernel load_kernel(const Record& record, Index dimension);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/records/kernels.ipp>
#endif
