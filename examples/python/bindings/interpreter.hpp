#pragma once

// Leaving Python and calling back into it, from any thread and at any time.
//
// Once the interpreter has begun to exit, it ends any daemon thread that asks for its lock. Before
// 3.14 it does so by unwinding the thread's stack, which aborts the process in C++ code. Such a
// thread is made to sleep instead, as later versions do.

#include <nanobind/nanobind.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <thread>
#include <utility>

namespace bindings {

namespace nb = nanobind;

inline bool is_exiting() { return Py_IsInitialized() == 0; }

/// Makes a call of Python's C interface, which returns or else ends the thread.
template <class Call>
auto unless_ended(Call call) {
  struct Sleeper {
    bool has_returned = false;
    ~Sleeper() {
      while (!has_returned) {
        std::this_thread::sleep_for(std::chrono::hours(1));
      }
    }
  } sleeper;
  auto result = call();
  sleeper.has_returned = true;
  return result;
}

/// The calls that are in the library, less those that have gone on into Python.
inline std::atomic<int> busy_calls = 0;

/// They need the library's static tables, which are destroyed next. Each is cancelled at its next
/// report of progress. The wait has an end, since one may itself be waiting for a thread that
/// sleeps.
inline void wait_for_busy_calls() {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (busy_calls > 0 && std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

class WithoutLock {
 public:
  WithoutLock() { ++busy_calls; }
  WithoutLock(const WithoutLock&) = delete;
  WithoutLock& operator=(const WithoutLock&) = delete;

  // Otherwise the compiler may leave out the cleanup that puts the thread to sleep.
  ~WithoutLock() noexcept(false) {
    --busy_calls;
    unless_ended([&] { return PyEval_RestoreThread(state_), true; });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

class WithLock {
 public:
  WithLock() {
    --busy_calls;
    state_ = unless_ended(PyGILState_Ensure);
  }
  WithLock(const WithLock&) = delete;
  WithLock& operator=(const WithLock&) = delete;

  ~WithLock() {
    ++busy_calls;
    PyGILState_Release(state_);
  }

 private:
  PyGILState_STATE state_;
};

}  // namespace bindings

/// In place of nanobind's own, whose calls a thread cannot be ended in.
template <class Result, class... Arguments>
struct nanobind::detail::type_caster<std::function<Result(Arguments...)>> {
  NB_TYPE_CASTER(std::function<Result(Arguments...)>,
                 const_name("collections.abc.Callable[[") +
                     concat(make_caster<Arguments>::Name...) + const_name("], ") +
                     make_caster<Result>::Name + const_name("]"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (PyCallable_Check(source.ptr()) == 0) {
      return false;
    }
    // The library's copies then need no lock.
    const std::shared_ptr<PyObject> function(source.inc_ref().ptr(), [](PyObject* last) {
      if (!bindings::is_exiting()) {
        const bindings::WithLock lock;
        Py_DECREF(last);
      }
    });
    value = [function](Arguments... arguments) {
      const bindings::WithLock lock;
      const object packed = nanobind::make_tuple(std::move(arguments)...);
      const object result = steal(bindings::unless_ended(
          [&] { return PyObject_CallObject(function.get(), packed.ptr()); }));
      if (!result.is_valid()) {
        throw python_error();
      }
      return cast<Result>(result);
    };
    return true;
  }
};
