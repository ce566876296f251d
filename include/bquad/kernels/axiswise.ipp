#pragma once

#include <bquad/kernels/axiswise.hpp>

namespace bquad {

#ifdef BQUAD_COMPILED
template detail::AnyKernel::AnyKernel(const ProductMatern12&, Index);
template detail::AnyKernel::AnyKernel(const ProductMatern32&, Index);
template detail::AnyKernel::AnyKernel(const ProductMatern52&, Index);
template detail::AnyKernel::AnyKernel(const AnovaRbf&, Index);
template detail::AnyKernel::AnyKernel(const AnovaMatern12&, Index);
template detail::AnyKernel::AnyKernel(const AnovaMatern32&, Index);
template detail::AnyKernel::AnyKernel(const AnovaMatern52&, Index);
template detail::AnyKernel::AnyKernel(const Periodic&, Index);
template detail::AnyKernel::AnyKernel(const Taper&, Index);
#endif

}  // namespace bquad
