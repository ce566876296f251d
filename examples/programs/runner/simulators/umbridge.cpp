#include "runner/simulators/umbridge.hpp"

#include <curl/curl.h>
#include <algorithm>
#include <functional>
#include <iostream>
#include <memory>
#include <numeric>

#include "report/json.hpp"
#include "table/fields.hpp"
#include "text/output_file.hpp"

namespace programs {
namespace {

using bquad::Index;

struct Reply {
  CURLcode code = CURLE_OK;
  long status = 0;
  std::string body;
};

std::size_t append_reply(char* bytes, std::size_t /*one*/, std::size_t size, std::string* body) {
  body->append(bytes, size);
  return body->size() < most_output_mebibytes << 20U ? size : 0;
}

using Patience = std::function<bool()>;

/// Gives up, with `CURLE_ABORTED_BY_CALLBACK`, once `waits` is false.
CURLcode perform(CURL* transfer, const Patience& waits) {
  constexpr int milliseconds_between_looks = 50;
  const std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> all(curl_multi_init(), curl_multi_cleanup);
  curl_multi_add_handle(all.get(), transfer);
  int count = 0;
  while (curl_multi_perform(all.get(), &count) == CURLM_OK && count > 0 && waits()) {
    curl_multi_poll(all.get(), nullptr, 0, milliseconds_between_looks, nullptr);
  }
  const CURLMsg* end = curl_multi_info_read(all.get(), &count);
  const CURLcode code = end != nullptr ? end->data.result : CURLE_ABORTED_BY_CALLBACK;
  curl_multi_remove_handle(all.get(), transfer);
  return code;
}

/// A GET if the request is null, and otherwise a POST.
Reply exchange(const std::string& url, const Json& request, const Patience& waits) {
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  CURL* const curl = handle.get();
  const std::string body = dump(request);
  Reply reply;
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append_reply);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
  if (!request.is_null()) {
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  }
  reply.code = perform(curl, waits);
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  return reply;
}

/// One field of the server's answer to a question about itself. A load balancer starts a job to
/// answer each, so only a `timeout` above 0 ends the wait.
template <class Value>
Value described(const std::string& url, const Json& request, const char* field, double timeout) {
  constexpr double noticeable_seconds = 3;
  const auto start = std::chrono::steady_clock::now();
  bool has_said = false;
  const Reply reply = exchange(url, request, [&] {
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    if (time.count() > noticeable_seconds && !std::exchange(has_said, true)) {
      std::cerr << "Waiting for " << url << " to describe the model\n";
    }
    return timeout == 0 || time.count() < timeout;
  });
  require<std::runtime_error>(reply.code != CURLE_ABORTED_BY_CALLBACK, url,
                              " did not answer within ", timeout,
                              " s; raise --timeout if the server is only slow");
  require<std::runtime_error>(reply.code == CURLE_OK, "cannot reach ", url, ": ",
                              curl_easy_strerror(reply.code));
  try {
    return Json::parse(reply.body).at(Json::json_pointer(field)).get<Value>();
  } catch (const Json::exception&) {
    fail<std::runtime_error>(url,
                             " did not answer as a UM-Bridge server does; it gave HTTP status ",
                             reply.status, " and ", in_quotes(reply.body));
  }
}

/// Python writes nan and inf, or NaN and Infinity, which are not JSON, so they are made strings
/// first.
Json parsed(std::string_view body) {
  std::string json;
  for (bool is_quoted = false; !body.empty();) {
    std::size_t length = is_quoted && body[0] == '\\' ? 2 : 1;
    const char* quote = "";
    for (const std::string_view word : {"nan", "inf", "-inf", "NaN", "Infinity", "-Infinity"}) {
      if (!is_quoted && body.starts_with(word)) {
        length = word.size();
        quote = "\"";
      }
    }
    is_quoted = is_quoted != (body[0] == '"');
    json.append(quote).append(body.substr(0, length)).append(quote);
    body.remove_prefix(std::min(length, body.size()));
  }
  return Json::parse(json, nullptr, false);
}

/// A C++ server writes null for any number that is not finite.
std::optional<double> served_number(const Json& number, bool is_log_likelihood) {
  if (number.is_number()) {
    return number.get<double>();
  }
  if (number.is_null() && is_log_likelihood) {
    return -std::numeric_limits<double>::infinity();
  }
  return number.is_string() ? parse_number(number.get<std::string>()) : std::nullopt;
}

TrialResult result_of(const Reply& reply, Index outputs, bool is_log_likelihood) {
  // A gateway gives these for a server that is down.
  if (reply.code != CURLE_OK || (reply.status >= 502 && reply.status <= 504)) {
    return {.failure = text("lost the server: ", reply.code != CURLE_OK
                                                     ? text("curl error ", reply.code)
                                                     : text("HTTP status ", reply.status)),
            .fault = reply.code == CURLE_COULDNT_CONNECT ? Fault::cluster : Fault::unsure,
            .said = reply.code != CURLE_OK ? curl_easy_strerror(reply.code) : reply.body};
  }
  const Json json = parsed(reply.body);
  if (reply.status == 200 && json.is_discarded()) {
    return {.failure = "the server's reply was cut or not JSON",
            .fault = Fault::unsure,
            .said = reply.body};
  }
  if (reply.status != 200 || !json.contains("output")) {
    return {.failure = text("the server gave an error with HTTP status ", reply.status),
            .said = reply.body};
  }
  RunValues values;
  for (const Json& vector : json["output"]) {
    for (const Json& number : vector) {
      values.push_back(served_number(number, is_log_likelihood));
    }
  }
  if (std::ssize(values) != outputs ||
      std::ranges::count(values, std::optional<double>()) == outputs) {
    return {.failure = "the server gave no number", .said = reply.body};
  }
  return {.values = values, .said = reply.body};
}

}  // namespace

UmBridgeSimulator::UmBridgeSimulator(std::string url, std::string model, Index inputs,
                                     Index outputs, double timeout, bool gives_log_likelihoods)
    : url_(std::move(url)),
      model_(std::move(model)),
      outputs_(outputs),
      gives_log_likelihoods_(gives_log_likelihoods) {
  require(url_.starts_with("http://") || url_.starts_with("https://"), "--umbridge is ",
          in_quotes(url_), ", but must start with http:// or https://");
  url_.erase(url_.find_last_not_of('/') + 1);
  const auto version = described<double>(url_ + "/Info", {}, "/protocolVersion", timeout);
  require<std::runtime_error>(version == 1, url_, " speaks version ", version,
                              " of UM-Bridge, but bquad-run speaks 1.0");
  const auto models = described<std::vector<std::string>>(url_ + "/Info", {}, "/models", timeout);
  model_ = model_.empty() && models.size() == 1 ? models[0] : model_;
  require(std::count(models.begin(), models.end(), model_) > 0, url_, " has the models ",
          joined(models), "; name one of them with --model");
  const Json request{{"name", model_}, {"config", Json::object()}};
  require(described<bool>(url_ + "/ModelInfo", {{"name", model_}}, "/support/Evaluate", timeout),
          "the model ", in_quotes(model_), " does not support Evaluate");
  sizes_ = described<std::vector<Index>>(url_ + "/InputSizes", request, "/inputSizes", timeout);
  const auto total = [](const std::vector<Index>& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), 0.0, [](double sum, Index size) {
      return sum + std::abs(static_cast<double>(size));
    });
  };
  require(total(sizes_) == static_cast<double>(inputs), "the model ", in_quotes(model_), " takes ",
          total(sizes_), " numbers, but there are ", inputs, " inputs");
  const double given =
      total(described<std::vector<Index>>(url_ + "/OutputSizes", request, "/outputSizes", timeout));
  require(given == static_cast<double>(outputs), "the model ", in_quotes(model_), " gives ", given,
          " numbers, but bquad-run expects ", outputs, "; name each with --output, in their order");
}

TrialResult UmBridgeSimulator::run(const Trial& trial) {
  Json input = Json::array();
  for (const double* next = trial.point.data(); const Index size : sizes_) {
    input.push_back(std::vector(next, next + std::abs(size)));
    next += std::abs(size);
  }
  const ServerQueue::Ticket ticket = queue_.join();
  const Reply reply =
      exchange(url_ + "/Evaluate", {{"name", model_}, {"input", input}, {"config", Json::object()}},
               [&] { return !*trial.abandoned && !queue_.is_overdue(ticket, trial.timeout); });
  TrialResult result;
  if (reply.code == CURLE_ABORTED_BY_CALLBACK) {
    result = {.failure = timeout_reason(trial), .fault = queue_.give_up(ticket)};
  } else {
    queue_.leave(ticket);
    result = reply.code == CURLE_WRITE_ERROR ? TrialResult{.failure = overlong_reason()}
                                             : result_of(reply, outputs_, gives_log_likelihoods_);
  }
  const auto is_lacking = [](std::optional<double> value) {
    return !value || !std::isfinite(*value);
  };
  if (result.has_failed() || std::ranges::any_of(result.values, is_lacking)) {
    std::filesystem::create_directories(trial.folder);
    replace_file((trial.folder / "reply.txt").string(), reply.body);
  }
  return result;
}

}  // namespace programs
