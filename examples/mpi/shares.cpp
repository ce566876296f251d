// Integrates tables of x1, x2, y over the unit square. Each rank reads its own files.
//
//   mpirun -n 4 example-mpi equispaced|nystrom|ssbq FILE...

#include <bquad/bquad.hpp>
#include <bquad/mpi.hpp>
#include <iomanip>
#include <iostream>

#include "table/table.hpp"

namespace {

bquad::Accumulator make_accumulator(const std::string& method) {
  const bquad::Rbf kernel{0.2};
  const bquad::Uniform square{{0, 0}, {1, 1}};
  if (method == "equispaced") {
    return {kernel, square, bquad::Equispaced{}};
  }
  if (method == "nystrom") {
    return {kernel, square, bquad::Nystrom{{.rank = 100}}};
  }
  if (method == "ssbq") {
    return {kernel, square, bquad::SparseSpectrum{}};
  }
  throw std::invalid_argument("usage: example-mpi equispaced|nystrom|ssbq FILE...");
}

bquad::Estimate integrate_shares(const std::vector<std::string>& arguments, std::size_t rank,
                                 std::size_t ranks) {
  // An error on one rank must reach the others, or they would wait for it for ever.
  const auto read_share = [&](const std::function<void(const Eigen::MatrixXd&)>& use) {
    bquad::mpi::together([&] {
      for (std::size_t file = 2 + rank; file < arguments.size(); file += ranks) {
        programs::Table table(arguments[file]);
        const std::vector columns{table.column("x1"), table.column("x2"), table.column("y")};
        for (Eigen::MatrixXd block; (block = table.read(columns, 100'000)).rows() > 0;) {
          use(block);
        }
      }
    });
  };
  bquad::Accumulator mine = make_accumulator(arguments.size() > 1 ? arguments[1] : "");
  read_share([&](const Eigen::MatrixXd& block) { mine.add(block.leftCols(2), block.col(2)); });
  bquad::StreamedPosterior posterior = bquad::mpi::merged(mine).fit();
  read_share(
      [&](const Eigen::MatrixXd& block) { posterior.recheck(block.leftCols(2), block.col(2)); });
  return bquad::mpi::merged(posterior).estimate();
}

}  // namespace

int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int status = 0;
  try {
    const bquad::Estimate estimate = integrate_shares({arguments, arguments + count}, rank, ranks);
    if (rank == 0) {
      std::cout << std::setprecision(15) << estimate.mean << " +- " << estimate.sd << " from "
                << estimate.n << " rows, with " << estimate.warnings.size() << " warnings\n";
    }
  } catch (const std::exception& error) {
    std::cerr << "rank " + std::to_string(rank) + " stops: " + error.what() + "\n";
    status = 1;
  }
  MPI_Finalize();
  return status;
}
