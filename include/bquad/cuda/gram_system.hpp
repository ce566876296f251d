#pragma once

#include <bquad/cuda/context.hpp>
#include <bquad/cuda/device_kernel.hpp>
#include <bquad/kernels/matrices/gram_system.hpp>
#include <bquad/kernels/matrices/tiled.hpp>

namespace bquad::detail::gpu {

/// With a `DeviceKernel`, only vectors cross to the device. Any other has its values and their
/// gradient found on the host, which leaves the device the steps that cost the cube of the points.
class DeviceGramSystem final : public GramSystem {
 public:
  explicit DeviceGramSystem(std::shared_ptr<const Context> context)
      : context_(std::move(context)) {}

  Vector fill(const AnyKernel& kernel, const Matrix& x) override {
    const Index n = x.rows();
    const auto rows = static_cast<double>(n);
    require<OverBudget>(n <= most_rows, "on the GPU, the Gram matrix of ", n,
                        " points is past the limit of ", most_rows, "; ", alternative);
    // Half as much again for cuSOLVER's work and the gradient's sums.
    context_->require_memory(text("the Gram matrix of ", n, " points"),
                             1.5 * rows * rows + 6 * rows * static_cast<double>(x.cols() + 2),
                             alternative);
    on_host_ = DeviceKernel::serves(kernel) ? nullptr : &kernel;
    points_on_host_ = &x;
    const Matrix gram = on_host_ != nullptr ? lower_gram(kernel, x) : Matrix();
    const Context::Turn turn(*context_);
    copy_.reset();
    matrix_ = storage_.shaped(n, n);
    if (on_host_ != nullptr) {
      context_->staging().send(gram.data(), matrix_);
      return gram.diagonal();
    }
    kernel_.assign(kernel);
    x_ = points_.holding(x);
    for_each_range(0, n, context_->launch_rows(kernel_.operations(n)),
                   [&](Index first, Index count) {
                     run(FillTile{kernel_.between(x_, x_.middle_rows(first, count)),
                                  matrix_.middle_columns(first, count)},
                         n, context_->slices(n, count));
                   });
    return variances(kernel, x);
  }

  bool factor(const Vector& noise) override {
    const Context::Turn turn(*context_);
    add_to_diagonal(matrix_, noise);
    if (solve_in_place(cusolverDnDpotrf_bufferSize, cusolverDnDpotrf, "factor a matrix") != 0) {
      return false;
    }
    pivot_roots_ = diagonal();
    return is_finite(log_determinant());
  }

  [[nodiscard]] double log_determinant() const override {
    return 2 * pivot_roots_.array().log().sum();
  }
  [[nodiscard]] double smallest_pivot() const override { return square(pivot_roots_.minCoeff()); }
  [[nodiscard]] Matrix whiten(Matrix b) const override { return solved(As::is, std::move(b)); }
  [[nodiscard]] Matrix finish_solve(Matrix b) const override {
    return solved(As::transposed, std::move(b));
  }

  /// As on the host, the squared norms of the columns of L^-1, a panel at a time.
  [[nodiscard]] Vector inverse_diagonal() const override {
    const Context::Turn turn(*context_);
    const Index n = size();
    Array panel = context_->array();
    Array shares = context_->array();
    Array totals = context_->array();
    const View norms = totals.zeros(n, 1);
    for_each_range(0, n, std::min(ceil_div(n, 4), tallest_panel), [&](Index first, Index count) {
      const Index rest = n - first;
      const View rows = panel.zeros(count, rest);
      add_to_diagonal(rows, Vector::Ones(count));
      context_->solve_triangular_rows(matrix_.middle_rows(first, rest).middle_columns(first, rest),
                                      rows);
      add_sums(SumSquares{rows, shares.shaped(count, context_->slices(count, rest))}, count,
               norms.middle_rows(first, count));
    });
    return downloaded(norms);
  }

  [[nodiscard]] const CholeskyFactor& on_host() const override {
    const Context::Turn turn(*context_);
    return copy_ ? *copy_ : copy_.emplace(CholeskyFactor::from_lower(received()));
  }

  Vector invert(const Matrix& directions) override {
    const Context::Turn turn(*context_);
    const int status =
        solve_in_place(cusolverDnDpotri_bufferSize, cusolverDnDpotri, "invert a matrix");
    require<CudaError>(status == 0, "cuSOLVER could not invert a matrix: pivot ", status,
                       " is zero");
    context_->add_outer_product(matrix_, vector_.holding(directions), As::is, -1);
    return diagonal();
  }

  Vector gradient(double shift) override {
    if (on_host_ != nullptr) {
      Matrix weights = [&] {
        const Context::Turn turn(*context_);
        return received();
      }();
      weights.diagonal().array() += shift;
      return gram_gradient(*on_host_, *points_on_host_, weights);
    }
    const Context::Turn turn(*context_);
    const Index n = size();
    const Index sums = kernel_.gradient_sums();
    add_to_diagonal(matrix_, Vector::Constant(n, shift));
    Array shares = context_->array();
    const View totals = vector_.zeros(n * sums, 1);
    SumGradient task{kernel_.between(x_, x_), matrix_,
                     shares.shaped(n * sums, context_->slices(n, n, sums))};
    // It evaluates the kernel once for the value, and again for the derivatives.
    for_each_range(0, n, context_->launch_rows(kernel_.operations(2 * n)),
                   [&](Index first, Index count) {
                     task.first_row = first;
                     run(task, count, task.shares.cols);
                   });
    run(AddShares{task.shares, totals}, totals.rows);
    return kernel_.gradient(downloaded({totals.data, n, sums, n}).colwise().sum().transpose());
  }

 private:
  static constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
  /// cuSOLVER's potrf and potri count a matrix's entries in 32 bits.
  static constexpr Index most_rows = 46'340;
  static constexpr const char* alternative = "use a low-rank model";
  /// A taller one would spend more on the zeros of L^-1, and a shorter one leave the device idle.
  static constexpr Index tallest_panel = 2048;

  [[nodiscard]] int size() const { return static_cast<int>(matrix_.rows); }

  [[nodiscard]] Matrix received() const {
    Matrix copy(size(), size());
    context_->staging().receive(matrix_, copy.data());
    return copy;
  }

  [[nodiscard]] Vector diagonal() const {
    const View values = vector_.shaped(size(), 1);
    check(cublasDcopy(context_->blas(), size(), matrix_.data, size() + 1, values.data, 1),
          "read a diagonal");
    return downloaded(values);
  }

  void add_to_diagonal(const View& matrix, const Vector& values) const {
    const double one = 1;
    check(cublasDaxpy(context_->blas(), static_cast<int>(values.size()), &one,
                      vector_.holding(values).data, 1, matrix.data,
                      static_cast<int>(matrix.stride) + 1),
          "add to a diagonal");
  }

  [[nodiscard]] Matrix solved(As lower_as, Matrix b) const {
    const Context::Turn turn(*context_);
    Array storage = context_->array();
    for_each_range(0, b.cols(), context_->block_rows(size()), [&](Index first, Index count) {
      const View columns = storage.holding(b.middleCols(first, count));
      context_->solve_triangular(matrix_, lower_as, columns);
      download(columns, b.middleCols(first, count));
    });
    return b;
  }

  /// Returns the routine's `info`, as LAPACK defines it.
  int solve_in_place(decltype(&cusolverDnDpotrf_bufferSize) work_size,
                     decltype(&cusolverDnDpotrf) routine, std::string_view action) {
    Array work = context_->array();
    int doubles = 0;
    check(work_size(context_->solver(), lower, size(), matrix_.data, size(), &doubles), action);
    int* const status = reinterpret_cast<int*>(vector_.shaped(1, 1).data);
    check(routine(context_->solver(), lower, size(), matrix_.data, size(),
                  work.shaped(std::max(doubles, 1), 1).data, doubles, status),
          action);
    int info = 0;
    check(cudaMemcpy(&info, status, sizeof info, cudaMemcpyDeviceToHost), action);
    return info;
  }

  std::shared_ptr<const Context> context_;
  DeviceKernel kernel_{context_->array()};
  const AnyKernel* on_host_ = nullptr;  // unless it is in kernel_
  const Matrix* points_on_host_ = nullptr;
  View x_;
  View matrix_;
  Array points_ = context_->array();
  Array storage_ = context_->array();

  mutable Array vector_ = context_->array();
  Vector pivot_roots_;
  mutable std::optional<CholeskyFactor> copy_;
};

}  // namespace bquad::detail::gpu
