#pragma once

// The private module bquad._core. It passes checked arrays and numbers to the library and back, and
// all that users see is in the Python files beside it.

// Python's header must come before the standard ones.
#include <nanobind/nanobind.h>

// The library's must come before Eigen's.
#include <bquad/bquad.hpp>

#include <nanobind/eigen/dense.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "interpreter.hpp"

namespace bindings {

namespace bq = bquad;
using namespace nb::literals;

using bq::Index;
using bq::Matrix;
using bq::Vector;
using Measure = bq::RunTimeMeasure;
using Kernel = bq::NamedKernel;

/// Every call that computes has this. It lets Python's other threads run, and lets the library's
/// own call back into Python.
using Unlocked = nb::call_guard<WithoutLock>;

/// By value, so that Python may keep the point.
using Function = std::function<double(Vector)>;

inline bq::Numbers numbers_or_unset(const std::optional<Vector>& values) {
  return values ? bq::Numbers(*values) : bq::Numbers();
}

inline std::pair<double, double> ends(const bq::Interval& interval) {
  return {interval.lower, interval.upper};
}

void bind_measures(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_results(nb::module_& module);
void bind_estimator(nb::module_& module);
void bind_sampling(nb::module_& module);
void bind_fit(nb::module_& module);
void bind_saving(nb::module_& module);
void bind_active(nb::module_& module);
void bind_reports(nb::module_& module);

}  // namespace bindings
