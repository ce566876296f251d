#include "support/testing.hpp"

double mean_on_grid_elsewhere(Index nodes) {
  return bq::embed(bq::Rbf{1}, bq::Gaussian{0, 1}, bq::Fft{{.grid = bq::FixedGrid{-9, 9, nodes}}})
      .at(vec(0.5))[0];
}
