#pragma once

// The two ways to build. Each name.hpp declares, and name.ipp holds the bodies. By default the
// header includes them as inline functions. With BQUAD_COMPILED they are left out, and are built
// once from <bquad/implementation.hpp>.

#include <Eigen/Core>

#ifdef BQUAD_COMPILED
#define BQUAD_INLINE

namespace bquad::detail {

/// Eigen allocates and frees differently for each instruction set, so every file must be built as
/// the bodies were. This is defined only for their settings, and its name is the linker's message.
template <int alignment = EIGEN_MAX_ALIGN_BYTES, int heap_alignment = EIGEN_DEFAULT_ALIGN_BYTES,
          bool plain_malloc = EIGEN_MALLOC_ALREADY_ALIGNED, class Index = Eigen::Index>
struct BuildBquadWithTheSameMarchAndEigenFlags {
  static bool check();
};

template <>
bool BuildBquadWithTheSameMarchAndEigenFlags<>::check();

inline const bool has_same_flags = BuildBquadWithTheSameMarchAndEigenFlags<>::check();

}  // namespace bquad::detail

#else
#define BQUAD_INLINE inline
#endif
