#pragma once

// The few settings of a host's compiler and of Eigen under which bquad cannot be right. Each stops
// the compile with a message that says what to do. docs/your-program.md lists those that work.

#include <version>

#if (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(__ASSOCIATIVE_MATH__) || \
    defined(_M_FP_FAST)
#define BQUAD_HOST_HAS_LOOSE_MATH
#endif

// Under -frounding-math, GCC 12 fills Boost's tables of coefficients with rubbish.
#ifdef __ROUNDING_MATH__
#define BQUAD_HOST_HAS_LOOSE_MATH
#endif

#if defined(BQUAD_HOST_HAS_LOOSE_MATH) && !defined(BQUAD_COMPILED)
#error \
    "bquad: header-only, it cannot be right under -ffast-math, -Ofast or -frounding-math. Add -fno-fast-math -fno-rounding-math, or keep your flags and link bquad::compiled"
#endif

#if !defined(__cpp_exceptions) || !defined(__cpp_rtti)
#error "bquad: it needs exceptions and RTTI. Remove -fno-exceptions and -fno-rtti for this file"
#endif

// An older Boost does not know that libc++ has dropped std::unary_function.
#if defined(_LIBCPP_VERSION) && !defined(BOOST_NO_CXX98_FUNCTION_BASE)
#define BOOST_NO_CXX98_FUNCTION_BASE
#endif

#ifdef EIGEN_NO_MALLOC
#error "bquad: it allocates matrices. Define EIGEN_RUNTIME_NO_MALLOC in place of EIGEN_NO_MALLOC"
#endif

static_assert(sizeof(0.1) == sizeof(double),
              "bquad: its constants must be doubles. Remove -fsingle-precision-constant");
