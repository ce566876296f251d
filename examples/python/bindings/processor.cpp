// The module bquad._processor, which is imported first. A wheel is built for one processor, and on
// an older one this gives an ImportError where bquad._core would crash.

#include <Python.h>

#if defined(__x86_64__) && defined(__GNUC__)

#define BQUAD_TEXT_OF(macro) #macro
#define BQUAD_REFUSE_WITHOUT(macro, feature)                                                    \
  if (BQUAD_TEXT_OF(macro)[0] == '1' && !__builtin_cpu_supports(feature)) {                     \
    return PyErr_Format(PyExc_ImportError,                                                      \
                        "bquad was built for a processor with %s, which this one lacks. Build " \
                        "it here, or anywhere with pip's -C cmake.define.BQUAD_NATIVE=OFF",     \
                        feature);                                                               \
  }

// This function alone must run anywhere.
extern "C" [[gnu::target("arch=x86-64")]] PyObject* PyInit__processor();

#else
#define BQUAD_REFUSE_WITHOUT(macro, feature)
#endif

PyMODINIT_FUNC PyInit__processor() {
  BQUAD_REFUSE_WITHOUT(__AVX__, "avx")
  BQUAD_REFUSE_WITHOUT(__AVX2__, "avx2")
  BQUAD_REFUSE_WITHOUT(__FMA__, "fma")
  BQUAD_REFUSE_WITHOUT(__BMI2__, "bmi2")
  BQUAD_REFUSE_WITHOUT(__AVX512F__, "avx512f")
  BQUAD_REFUSE_WITHOUT(__AVX512VL__, "avx512vl")
  BQUAD_REFUSE_WITHOUT(__AVX512DQ__, "avx512dq")
  BQUAD_REFUSE_WITHOUT(__AVX512BW__, "avx512bw")
  BQUAD_REFUSE_WITHOUT(__AVX512VBMI__, "avx512vbmi")
  BQUAD_REFUSE_WITHOUT(__AVX512VBMI2__, "avx512vbmi2")
  static PyModuleDef definition{
      PyModuleDef_HEAD_INIT, "_processor", nullptr, 0, nullptr, nullptr, nullptr, nullptr, nullptr};
  return PyModuleDef_Init(&definition);
}
