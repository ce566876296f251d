// Run on several ranks. Whatever goes wrong on one of them, each must throw.

#include <bquad/bquad.hpp>
#include <bquad/mpi.hpp>
#include <iostream>

namespace {

/// Counts down the reductions of doubles, to the one that fails.
int reductions_until_failure = -1;

bool throws(const std::string& part, const std::function<void()>& call) {
  try {
    call();
  } catch (const std::exception& error) {
    return std::string(error.what()).find(part) != std::string::npos;
  }
  std::cerr << "nothing was thrown, for: " << part << '\n';
  return false;
}

template <class Measure>
double merged_mean(const Measure& measure, MPI_Comm communicator = MPI_COMM_WORLD) {
  bquad::Accumulator mine{bquad::Rbf{0.5}, measure, bquad::Nystrom{{.rank = 10}}};
  const Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(30, 0, 2);
  mine.add(x, x);
  return bquad::mpi::merged(mine, communicator).fit().estimate().mean;
}

}  // namespace

// MPI's profiling interface lets a program stand in for any call.
extern "C" int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype,
                             MPI_Op op, MPI_Comm comm) {
  const int status = PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
  if (datatype == MPI_DOUBLE && reductions_until_failure-- == 0) {
    MPI_Comm_call_errhandler(comm, MPI_ERR_OTHER);
    return MPI_ERR_OTHER;
  }
  return status;
}

int main() {
  const bquad::Uniform average{0, 2};
  bool right = throws("MPI_Init", [&] { merged_mean(average); });
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  right &= throws("differ in mass", [&] {
    return rank == 1 ? merged_mean(bquad::Lebesgue{0, 2}) : merged_mean(average);
  });
  for (const int calls : {0, 3, 12}) {
    reductions_until_failure = rank == 1 ? calls : -1;
    right &= throws("an MPI call failed", [&] { merged_mean(average); });
  }
  right &= throws("MPI_COMM_NULL", [&] { merged_mean(average, MPI_COMM_NULL); });
  right &= std::abs(merged_mean(average) - 1) < 1e-3;

  MPI_Errhandler handler{};
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
  right &= handler == MPI_ERRORS_ARE_FATAL;
  MPI_Finalize();
  return right ? 0 : 1;
}
