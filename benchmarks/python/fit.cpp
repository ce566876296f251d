// The C++ side of compare.py. Usage: bquad-python-fit borehole|smooth. It prints the seconds that a
// fit took, its integral, the box's two corners, and then the rows.

#include <bquad/fit.hpp>
#include <ctime>
#include <iostream>

#include "problems/users.hpp"

int main(int count, char** arguments) {
  const problems::Problem problem = count > 1 && std::string_view(arguments[1]) == "borehole"
                                        ? problems::borehole()
                                        : problems::noisy_signal();
  const bquad::Matrix x = problems::points(problem.measure, 256, 0);
  const bquad::Vector y = problems::values(problem.f, x);
  const auto integral = [&] { return bquad::fit(x, y, problem.measure).integral().mean; };
  integral();  // warms the caches
  const std::clock_t start = std::clock();
  const double mean = integral();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

  const bquad::Box box = problem.measure.support(0);
  bquad::Matrix rows(x.rows(), x.cols() + 1);
  rows << x, y;
  std::cout.precision(std::numeric_limits<double>::max_digits10);
  std::cout << seconds << ' ' << mean << '\n'
            << box.lower.transpose() << '\n'
            << box.upper.transpose() << '\n'
            << rows << '\n';
  return 0;
}
