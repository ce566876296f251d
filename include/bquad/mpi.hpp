#pragma once

// Low-rank models across machines. Each rank accumulates its own share of the data. Every function
// here is collective: all ranks of the communicator call it, and all get its result or its error.

#include <mpi.h>

#include <bquad/kernels/tiled.hpp>
#include <bquad/models/low_rank/accumulator.hpp>

namespace bquad {
namespace detail {

inline void check_mpi(int status) {
  require<std::runtime_error>(status == MPI_SUCCESS, "an MPI call failed with status ", status);
}

inline void all_reduce(double* values, Index count, MPI_Op operation, MPI_Comm communicator) {
  constexpr Index piece = Index{1} << 27U;  // MPI counts are ints
  for_each_range(0, count, piece, [&](Index first, Index size) {
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, values + first, static_cast<int>(size), MPI_DOUBLE,
                            operation, communicator));
  });
}

inline double all_reduce(double value, MPI_Op operation, MPI_Comm communicator) {
  all_reduce(&value, 1, operation, communicator);
  return value;
}

/// Throws on every rank unless all have the same vector, to rounding.
inline void require_same_everywhere(const Vector& values, std::string_view complaint,
                                    MPI_Comm communicator) {
  const auto size = static_cast<double>(values.size());
  const double longest = all_reduce(size, MPI_MAX, communicator);
  require(longest == all_reduce(size, MPI_MIN, communicator), complaint);
  Vector least = values;
  Vector most = values;
  all_reduce(least.data(), least.size(), MPI_MIN, communicator);
  all_reduce(most.data(), most.size(), MPI_MAX, communicator);
  require(least.isApprox(most, 1e-12), complaint);
}

inline Sums summed_everywhere(Sums sums, MPI_Comm communicator) {
  // Any rank's shift will do, so long as all use it. A rank with no rows has no vectors yet.
  const double shift = all_reduce(sums.count > 0 ? sums.shift : -infinity, MPI_MAX, communicator);
  sums.move_shift(is_finite(shift) ? shift : 0);
  for (Vector* part : {&sums.gram, &sums.values, &sums.ones}) {
    const auto size =
        static_cast<Index>(all_reduce(static_cast<double>(part->size()), MPI_MAX, communicator));
    *part = sums.count > 0 ? *part : Vector::Zero(size);
    all_reduce(part->data(), size, MPI_SUM, communicator);
  }
  for (double* scalar : {&sums.count, &sums.weight, &sums.total, &sums.squares}) {
    all_reduce(scalar, 1, MPI_SUM, communicator);
  }
  return sums;
}

}  // namespace detail

namespace mpi {

/// Runs `work`, which must not itself communicate. If it throws on any rank, every rank throws
/// `std::runtime_error` with the message of the lowest that failed, so that none is left waiting.
/// Wrap each rank's reading and `add` calls in it.
inline void together(const std::function<void()>& work, MPI_Comm communicator = MPI_COMM_WORLD) {
  int rank = 0;
  detail::check_mpi(MPI_Comm_rank(communicator, &rank));
  std::string message;
  try {
    work();
  } catch (const std::exception& error) {
    message = detail::text("on rank ", rank, ": ", error.what());
  } catch (...) {
    message = detail::text("on rank ", rank, ": an unknown error");
  }
  const double first =
      detail::all_reduce(message.empty() ? detail::infinity : rank, MPI_MIN, communicator);
  if (is_finite(first)) {
    int length = static_cast<int>(message.size());
    detail::check_mpi(MPI_Bcast(&length, 1, MPI_INT, static_cast<int>(first), communicator));
    message.resize(length);
    detail::check_mpi(
        MPI_Bcast(message.data(), length, MPI_CHAR, static_cast<int>(first), communicator));
    throw std::runtime_error(message);
  }
}

/// An accumulator that holds every rank's rows. A rank may have none. Throws
/// `std::invalid_argument` unless all were made with the same kernel, measure, policy and seed.
inline Accumulator merged(Accumulator mine, MPI_Comm communicator = MPI_COMM_WORLD) {
  using Access = detail::StreamAccess;
  detail::require_same_everywhere(Access::basis(mine).fingerprint(),
                                  "the ranks' accumulators have different features; give all the "
                                  "same kernel, measure, policy and seed",
                                  communicator);
  Access::sums(mine) = detail::summed_everywhere(Access::sums(mine), communicator);
  Box& bounds = Access::bounds(mine);
  detail::all_reduce(bounds.lower.data(), bounds.lower.size(), MPI_MIN, communicator);
  detail::all_reduce(bounds.upper.data(), bounds.upper.size(), MPI_MAX, communicator);
  return mine;
}

/// A posterior that holds the rows that every rank has given to `recheck`. Each rank's posterior
/// must come from the merged accumulator.
inline StreamedPosterior merged(StreamedPosterior mine, MPI_Comm communicator = MPI_COMM_WORLD) {
  for (double* scalar : detail::StreamAccess::residuals(mine).sums()) {
    detail::all_reduce(scalar, 1, MPI_SUM, communicator);
  }
  return mine;
}

}  // namespace mpi
}  // namespace bquad
