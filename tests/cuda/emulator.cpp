// Stands in for the CUDA libraries with plain loops and FFTW, so that the back end's blocking,
// indexing and error handling are tested without a GPU. It shows nothing about a real device.

#include "emulator.hpp"

#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <fftw3.h>

#include <bquad/cuda/launch.cu>
#include <cstring>
#include <functional>
#include <mutex>
#include <string_view>
#include <vector>

namespace {

using bquad::detail::gpu::View;

bool fails() { return emulator.calls_until_failure-- == 0; }

/// Copies that were started, and are made only once they are waited for.
std::vector<std::function<void()>> queued;

/// A context is a device's flag. A call that needs one and finds none opens device 0.
thread_local std::atomic<bool>* context = nullptr;

void need_context() {
  context = context != nullptr ? context : emulator.opened.data();
  *context = true;
}

CUresult get_context(CUcontext* current) {
  *current = reinterpret_cast<CUcontext>(context);
  return CUDA_SUCCESS;
}

CUresult set_context(CUcontext current) {
  context = reinterpret_cast<std::atomic<bool>*>(current);
  return CUDA_SUCCESS;
}

/// Any thread may free an array while another has its turn.
std::mutex allocations_mutex;

bool on_device(const void* pointer, std::size_t size) {
  const std::scoped_lock lock(allocations_mutex);
  const auto* const start = static_cast<const char*>(pointer);
  const auto next = emulator.allocations.upper_bound(start);
  return next != emulator.allocations.begin() &&
         start + size <= std::prev(next)->first + std::prev(next)->second;
}

/// Empty unless the matrix lies within one allocation.
View view(const double* data, int rows, int columns, int stride) {
  const bool valid =
      stride >= rows && on_device(data, sizeof(double) * (stride * (columns - 1) + rows));
  return valid ? View{const_cast<double*>(data), rows, columns, stride} : View();
}

template <class... Views>
bool refused(const Views&... views) {
  return fails() || ((views.data == nullptr) || ...);
}

void solve_lower(const View& lower, bool transposed, double* x, long gap = 1) {
  const auto n = static_cast<int>(lower.rows);
  for (int step = 0; step < n; ++step) {
    const int i = transposed ? n - 1 - step : step;
    for (int j = transposed ? i + 1 : 0; j < (transposed ? n : i); ++j) {
      x[i * gap] -= (transposed ? lower(j, i) : lower(i, j)) * x[j * gap];
    }
    x[i * gap] /= lower(i, i);
  }
}

std::map<cufftHandle, std::vector<int>> plans;

cufftResult transform(cufftHandle handle, double* real, cufftDoubleComplex* spectrum,
                      bool forward) {
  if (fails() || !on_device(real, sizeof(double))) {
    return CUFFT_EXEC_FAILED;
  }
  const std::vector<int>& shape = plans.at(handle);
  const int rank = static_cast<int>(shape.size());
  auto* const complex = reinterpret_cast<fftw_complex*>(spectrum);
  fftw_plan plan = forward ? fftw_plan_dft_r2c(rank, shape.data(), real, complex, FFTW_ESTIMATE)
                           : fftw_plan_dft_c2r(rank, shape.data(), complex, real, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return CUFFT_SUCCESS;
}

cudaError_t runtime_status() { return fails() ? cudaErrorLaunchFailure : cudaSuccess; }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

const char* cudaGetErrorString(cudaError_t /*error*/) { return "an emulated failure"; }
const char* cublasGetStatusString(cublasStatus_t /*status*/) { return "an emulated failure"; }
cudaError_t cudaGetLastError() {
  ++emulator.launches;
  return runtime_status();
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int /*device*/) {
  *value = which == cudaDevAttrClockRate ? emulator.kilohertz : 1;
  return runtime_status();
}

cudaError_t cudaSetDevice(int device) {
  context = &emulator.opened.at(device);
  need_context();
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = context != nullptr ? static_cast<int>(context - emulator.opened.data()) : 0;
  return runtime_status();
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 2;
  return cudaSuccess;
}

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** address, unsigned /*version*/,
#else
cudaError_t cudaGetDriverEntryPoint(const char* name, void** address,
#endif
                                             unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* /*status*/) {
  *address = std::string_view(name) == "cuCtxGetCurrent" ? reinterpret_cast<void*>(get_context)
                                                         : reinterpret_cast<void*>(set_context);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  if (fails()) {
    return cudaErrorMemoryAllocation;
  }
  *pointer = fftw_malloc(size);
  ++emulator.pinned;
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* pointer) {
  need_context();
  fftw_free(pointer);
  --emulator.pinned;
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  if (fails() || !on_device(kind == cudaMemcpyHostToDevice ? to : from, size)) {
    return cudaErrorInvalidValue;
  }
  queued.emplace_back([=] { std::memcpy(to, from, size); });
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
  for (const auto& copy : std::exchange(queued, {})) {
    copy();
  }
  return runtime_status();
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = *total = size_t{1} << 30U;
  return runtime_status();
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* /*pool*/, const cudaMemPoolProps* properties) {
  return context == &emulator.opened.at(properties->location.id) ? runtime_status()
                                                                 : cudaErrorInvalidValue;
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*which*/,
                                    void* /*value*/) {
  return runtime_status();
}
cudaError_t cudaMemPoolDestroy(cudaMemPool_t /*pool*/) { return cudaSuccess; }

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t /*pool*/,
                                    cudaStream_t /*stream*/) {
  need_context();
  if (fails()) {
    return cudaErrorMemoryAllocation;
  }
  *pointer = std::memset(fftw_malloc(size), 0xff, size);  // NaN, so that a stray read shows
  const std::scoped_lock lock(allocations_mutex);
  emulator.allocations[static_cast<char*>(*pointer)] = size;
  emulator.peak = std::max(emulator.peak, emulator.held += size);
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) {
  need_context();
  const std::scoped_lock lock(allocations_mutex);
  emulator.held -= emulator.allocations.extract(static_cast<char*>(pointer)).mapped();
  fftw_free(pointer);
  return cudaSuccess;
}

cudaError_t cudaMemset(void* pointer, int value, size_t size) {
  if (!on_device(pointer, size)) {
    return cudaErrorInvalidValue;
  }
  std::memset(pointer, value, size);
  return runtime_status();
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  const bool up = kind == cudaMemcpyHostToDevice;
  if (on_device(to, size) != up || on_device(from, size) == up) {
    return cudaErrorInvalidValue;
  }
  emulator.uploaded += up ? size : 0;
  std::memcpy(to, from, size);
  return runtime_status();
}

cublasStatus_t cublasCreate(cublasHandle_t* /*handle*/) {
  return fails() ? CUBLAS_STATUS_NOT_INITIALIZED : CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasDestroy(cublasHandle_t /*handle*/) {
  need_context();
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDgemm(cublasHandle_t /*handle*/, cublasOperation_t a_as,
                           cublasOperation_t b_as, int m, int n, int k, const double* alpha,
                           const double* a, int lda, const double* b, int ldb, const double* beta,
                           double* c, int ldc) {
  const bool flipped = a_as == CUBLAS_OP_T;
  const View left = flipped ? view(a, k, m, lda) : view(a, m, k, lda);
  const View right = view(b, k, n, ldb);
  const View out = view(c, m, n, ldc);
  if (refused(left, right, out) || b_as != CUBLAS_OP_N) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < m; ++i) {
      double total = 0;
      for (int p = 0; p < k; ++p) {
        total += (flipped ? left(p, i) : left(i, p)) * right(p, j);
      }
      out(i, j) = *alpha * total + *beta * out(i, j);
    }
  }
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDsyrk(cublasHandle_t /*handle*/, cublasFillMode_t half, cublasOperation_t a_as,
                           int n, int k, const double* alpha, const double* a, int lda,
                           const double* beta, double* c, int ldc) {
  const bool flipped = a_as == CUBLAS_OP_T;
  const View factor = flipped ? view(a, k, n, lda) : view(a, n, k, lda);
  const View out = view(c, n, n, ldc);
  if (refused(factor, out) || half != CUBLAS_FILL_MODE_LOWER) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  for (int j = 0; j < n; ++j) {
    for (int i = j; i < n; ++i) {
      out(i, j) *= *beta;
      for (int p = 0; p < k; ++p) {
        out(i, j) += *alpha * (flipped ? factor(p, i) * factor(p, j) : factor(i, p) * factor(j, p));
      }
    }
  }
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDaxpy(cublasHandle_t /*handle*/, int n, const double* alpha, const double* x,
                           int x_step, double* y, int y_step) {
  const View from = view(x, 1, n, x_step);
  const View to = view(y, 1, n, y_step);
  if (refused(from, to)) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  for (int i = 0; i < n; ++i) {
    to(0, i) += *alpha * from(0, i);
  }
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDcopy(cublasHandle_t handle, int n, const double* x, int x_step, double* y,
                           int y_step) {
  const View to = view(y, 1, n, y_step);
  for (int i = 0; i < to.cols; ++i) {
    to(0, i) = 0;
  }
  const double one = 1;
  return cublasDaxpy(handle, n, &one, x, x_step, y, y_step);
}

cublasStatus_t cublasDtrsv(cublasHandle_t /*handle*/, cublasFillMode_t half, cublasOperation_t a_as,
                           cublasDiagType_t diagonal, int n, const double* a, int lda, double* x,
                           int step) {
  const View lower = view(a, n, n, lda);
  if (refused(lower, view(x, n, 1, n)) || half != CUBLAS_FILL_MODE_LOWER ||
      diagonal != CUBLAS_DIAG_NON_UNIT || step != 1) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  solve_lower(lower, a_as == CUBLAS_OP_T, x);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDtrsm(cublasHandle_t /*handle*/, cublasSideMode_t side, cublasFillMode_t half,
                           cublasOperation_t a_as, cublasDiagType_t diagonal, int m, int n,
                           const double* alpha, const double* a, int lda, double* b, int ldb) {
  const bool left = side == CUBLAS_SIDE_LEFT;
  const View lower = left ? view(a, m, m, lda) : view(a, n, n, lda);
  const View sides = view(b, m, n, ldb);
  if (refused(lower, sides) || half != CUBLAS_FILL_MODE_LOWER || diagonal != CUBLAS_DIAG_NON_UNIT ||
      *alpha != 1) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  for (int i = 0; i < (left ? n : m); ++i) {
    solve_lower(lower, (a_as == CUBLAS_OP_T) == left, left ? &sides(0, i) : &sides(i, 0),
                left ? 1 : ldb);
  }
  return CUBLAS_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* /*handle*/) {
  return fails() ? CUSOLVER_STATUS_ALLOC_FAILED : CUSOLVER_STATUS_SUCCESS;
}
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t /*handle*/) {
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDpotrf_bufferSize(cusolverDnHandle_t /*handle*/, cublasFillMode_t half,
                                             int n, double* a, int lda, int* work) {
  *work = n;
  return refused(view(a, n, n, lda)) || half != CUBLAS_FILL_MODE_LOWER
             ? CUSOLVER_STATUS_INVALID_VALUE
             : CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDpotri_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t half,
                                             int n, double* a, int lda, int* work) {
  return cusolverDnDpotrf_bufferSize(handle, half, n, a, lda, work);
}

cusolverStatus_t cusolverDnDpotrf(cusolverDnHandle_t /*handle*/, cublasFillMode_t /*half*/, int n,
                                  double* a, int lda, double* work, int work_size, int* info) {
  const View matrix = view(a, n, n, lda);
  if (refused(matrix, view(work, work_size, 1, work_size)) || !on_device(info, sizeof(int))) {
    return CUSOLVER_STATUS_INVALID_VALUE;
  }
  *info = 0;
  for (int j = 0; j < n && *info == 0; ++j) {
    for (int p = 0; p < j; ++p) {
      for (int i = j; i < n; ++i) {
        matrix(i, j) -= matrix(i, p) * matrix(j, p);
      }
    }
    *info = matrix(j, j) > 0 ? 0 : j + 1;
    const double pivot = std::sqrt(matrix(j, j));
    for (int i = j; i < n; ++i) {
      matrix(i, j) /= pivot;
    }
  }
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDpotri(cusolverDnHandle_t /*handle*/, cublasFillMode_t /*half*/, int n,
                                  double* a, int lda, double* work, int work_size, int* info) {
  const View matrix = view(a, n, n, lda);
  if (refused(matrix, view(work, work_size, 1, work_size)) || !on_device(info, sizeof(int))) {
    return CUSOLVER_STATUS_INVALID_VALUE;
  }
  std::vector<double> copy(a, a + lda * (n - 1) + n);
  const View lower{copy.data(), n, n, lda};
  for (int j = 0; j < n; ++j) {
    std::fill_n(work, n, 0.0);
    work[j] = 1;
    solve_lower(lower, false, work);
    solve_lower(lower, true, work);
    std::copy(work + j, work + n, &matrix(j, j));
  }
  *info = 0;
  return CUSOLVER_STATUS_SUCCESS;
}

cufftResult cufftCreate(cufftHandle* handle) {
  *handle = plans.empty() ? 1 : plans.rbegin()->first + 1;
  return fails() ? CUFFT_ALLOC_FAILED : CUFFT_SUCCESS;
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long* extents,
                                long long* in_layout, long long /*in_step*/, long long /*in_gap*/,
                                long long* out_layout, long long /*out_step*/,
                                long long /*out_gap*/, cufftType /*type*/, long long batch,
                                size_t* work) {
  *work = 0;
  ++emulator.plans_made;
  plans[handle].assign(extents, extents + rank);
  return fails() || in_layout != nullptr || out_layout != nullptr || batch != 1
             ? CUFFT_INVALID_VALUE
             : CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle handle) {
  need_context();
  return plans.erase(handle) == 1 ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftExecD2Z(cufftHandle handle, double* in, cufftDoubleComplex* out) {
  return transform(handle, in, out, true);
}

cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex* in, double* out) {
  return transform(handle, out, in, false);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
