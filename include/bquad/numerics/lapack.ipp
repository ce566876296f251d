#pragma once

#include <bquad/numerics/lapack.hpp>
#include <optional>

#if defined(BQUAD_LAPACK) && defined(BQUAD_LAPACK_LIBRARY)
#include <dlfcn.h>
#endif
#if defined(BQUAD_LAPACK) && defined(__linux__)
#include <sys/resource.h>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif

namespace bquad::detail::lapack {

#ifdef BQUAD_LAPACK

#define BQUAD_QUOTE_TOKEN(token) #token
#define BQUAD_QUOTE(token) BQUAD_QUOTE_TOKEN(token)

inline Threading threading_from(int (*get_parallel)()) {
  return get_parallel != nullptr ? static_cast<Threading>(get_parallel()) : Threading::not_openblas;
}

#ifdef BQUAD_LAPACK_LIBRARY

inline std::optional<Routines> find_routines() {
  // A LAPACK that the host has loaded comes first, so that there is only one.
  void* library = RTLD_DEFAULT;
  if (dlsym(library, "dsyevd_") == nullptr) {
    library = dlopen(BQUAD_QUOTE(BQUAD_LAPACK_LIBRARY), RTLD_LAZY | RTLD_LOCAL);
  }
  const auto bind = [&]<class Function>(Function*& routine, const char* name) {
    routine = reinterpret_cast<Function*>(dlsym(library, name));
    return routine != nullptr;
  };
  Routines found;
  int (*get_parallel)() = nullptr;
  bind(get_parallel, "openblas_get_parallel");
  found.threading = threading_from(get_parallel);
  const bool complete = bind(found.gemm, "dgemm_") && bind(found.syrk, "dsyrk_") &&
                        bind(found.trsm, "dtrsm_") && bind(found.potrf, "dpotrf_") &&
                        bind(found.potri, "dpotri_") && bind(found.syevd, "dsyevd_");
  return complete ? std::optional(found) : std::nullopt;
}

#else

// Names of our own, bound to the symbols, cannot clash with another header's declarations.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the two literals are joined
#define BQUAD_SYMBOL(name) __asm__(BQUAD_QUOTE(__USER_LABEL_PREFIX__) name)
Gemm linked_gemm BQUAD_SYMBOL("dgemm_");
Syrk linked_syrk BQUAD_SYMBOL("dsyrk_");
Trsm linked_trsm BQUAD_SYMBOL("dtrsm_");
InPlace linked_potrf BQUAD_SYMBOL("dpotrf_");
InPlace linked_potri BQUAD_SYMBOL("dpotri_");
Syevd linked_syevd BQUAD_SYMBOL("dsyevd_");
#ifdef __ELF__
[[gnu::weak]] int linked_get_parallel() BQUAD_SYMBOL("openblas_get_parallel");
#else
inline constexpr int (*linked_get_parallel)() = nullptr;
#endif
#undef BQUAD_SYMBOL

inline std::optional<Routines> find_routines() {
  return Routines{linked_gemm,
                  linked_syrk,
                  linked_trsm,
                  linked_potrf,
                  linked_potri,
                  linked_syevd,
                  threading_from(linked_get_parallel)};
}

#endif

#undef BQUAD_QUOTE
#undef BQUAD_QUOTE_TOKEN

/// OpenBLAS maps 128 MiB for each thread, and if that fails, tries again for ever.
inline bool has_memory_limit() {
#ifdef __linux__
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      return true;
    }
  }
#endif
  return false;
}

BQUAD_INLINE const Routines* routines() {
  static const std::optional<Routines> found = has_memory_limit() ? std::nullopt : find_routines();
  // OpenBLAS without threads takes no locks, unless it was specially built to.
  if (!found || found->threading == Threading::none) {
    return nullptr;
  }
#ifdef _OPENMP
  // It would print a warning, and set its own threads against OpenMP's.
  if (found->threading == Threading::pthreads && omp_get_level() > 0) {
    return nullptr;
  }
#endif
  return &*found;
}

#else

BQUAD_INLINE const Routines* routines() { return nullptr; }

#endif

}  // namespace bquad::detail::lapack
