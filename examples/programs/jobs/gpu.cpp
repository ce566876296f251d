// CUDA's libraries map a gigabyte and take 0.2 s to load, so they are in a module of their own.

#include "jobs/gpu.hpp"

#include "text/messages.hpp"

#ifdef BQUAD_GPU_MODULE
#include <dlfcn.h>
#endif

namespace programs {

bquad::Execution open_gpu() {
#ifdef BQUAD_GPU_MODULE
  void* const module = dlopen(BQUAD_GPU_MODULE, RTLD_NOW);
  void* const entry = module != nullptr ? dlsym(module, "bquad_open_gpu") : nullptr;
  if (entry == nullptr) {
    fail("--gpu is given, but CUDA could not be loaded: ", dlerror());
  }
  bquad::Execution execution;
  reinterpret_cast<decltype(&bquad_open_gpu)>(entry)(execution);
  return execution;
#else
  fail(
      "--gpu is given, but this program was built without CUDA; configure it with "
      "-DBQUAD_WITH_CUDA=ON");
#endif
}

}  // namespace programs
