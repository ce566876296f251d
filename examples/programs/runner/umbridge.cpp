#include "runner/umbridge.hpp"

#include <curl/curl.h>
#include <memory>
#include <numeric>

#include "report/json.hpp"
#include "text/terminal.hpp"

namespace programs {
namespace {

/// How long a server may take to describe itself, in seconds, if there is no --timeout.
constexpr double usual_patience = 30;

struct Reply {
  CURLcode code = CURLE_OK;
  long status = 0;
  std::string body;
};

std::size_t append_reply(char* bytes, std::size_t /*one*/, std::size_t size, std::string* body) {
  body->append(bytes, size);
  return body->size() < most_output_mebibytes << 20U ? size : 0;
}

int is_abandoned(const Trial* trial, curl_off_t /*due*/, curl_off_t /*received*/,
                 curl_off_t /*to_send*/, curl_off_t /*sent*/) {
  return trial->abandoned != nullptr && *trial->abandoned ? 1 : 0;
}

/// A GET if the request is null, and otherwise a POST.
Reply exchange(const std::string& url, const Json& request, const Trial& trial) {
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  CURL* const curl = handle.get();
  const std::string body = dump(request);
  Reply reply;
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(std::ceil(1000 * trial.timeout)));
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append_reply);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, is_abandoned);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &trial);
  if (!request.is_null()) {
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  }
  reply.code = curl_easy_perform(curl);
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  return reply;
}

/// One field of the server's answer to a question about itself.
template <class Value>
Value described(const std::string& url, const Json& request, const char* field, double patience) {
  const Reply reply = exchange(url, request, {.point = {}, .folder = {}, .timeout = patience});
  require<std::runtime_error>(reply.code != CURLE_OPERATION_TIMEDOUT, url,
                              " did not answer within ", patience,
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

}  // namespace

UmBridgeSimulator::UmBridgeSimulator(std::string url, std::string model, Index inputs,
                                     double timeout)
    : url_(std::move(url)), model_(std::move(model)) {
  require(url_.starts_with("http://") || url_.starts_with("https://"), "--umbridge is ",
          in_quotes(url_), ", but must start with http:// or https://");
  url_.erase(url_.find_last_not_of('/') + 1);
  const double patience = timeout > 0 ? timeout : usual_patience;
  const auto version = described<double>(url_ + "/Info", {}, "/protocolVersion", patience);
  require<std::runtime_error>(version == 1, url_, " speaks version ", version,
                              " of UM-Bridge, but bquad-run speaks 1.0");
  const auto models = described<std::vector<std::string>>(url_ + "/Info", {}, "/models", patience);
  model_ = model_.empty() && models.size() == 1 ? models[0] : model_;
  require(std::count(models.begin(), models.end(), model_) > 0, url_, " has the models ",
          joined(models), "; name one of them with --model");
  const Json request{{"name", model_}, {"config", Json::object()}};
  require(described<bool>(url_ + "/ModelInfo", {{"name", model_}}, "/support/Evaluate", patience),
          "the model ", in_quotes(model_), " does not support Evaluate");
  sizes_ = described<std::vector<Index>>(url_ + "/InputSizes", request, "/inputSizes", patience);
  const auto total = [](const std::vector<Index>& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), 0.0, [](double sum, Index size) {
      return sum + std::abs(static_cast<double>(size));
    });
  };
  require(total(sizes_) == static_cast<double>(inputs), "the model ", in_quotes(model_), " takes ",
          total(sizes_), " numbers, but there are ", inputs, " inputs");
  const double outputs = total(
      described<std::vector<Index>>(url_ + "/OutputSizes", request, "/outputSizes", patience));
  require(outputs == 1, "the model ", in_quotes(model_), " gives ", outputs,
          " numbers, but bquad-run needs exactly 1");
}

TrialResult UmBridgeSimulator::run(const Trial& trial) const {
  Json input = Json::array();
  for (const double* next = trial.point.data(); const Index size : sizes_) {
    input.push_back(std::vector(next, next + std::abs(size)));
    next += std::abs(size);
  }
  const Reply reply = exchange(
      url_ + "/Evaluate", {{"name", model_}, {"input", input}, {"config", Json::object()}}, trial);
  TrialResult result{.complaint = reply.body};
  if (reply.code == CURLE_OPERATION_TIMEDOUT && trial.timeout > 0) {
    result.failure = timeout_reason(trial);
  } else if (reply.code == CURLE_WRITE_ERROR) {
    result.failure = overlong_reason();
  } else if (reply.code != CURLE_OK ||
             (reply.status >= 502 &&
              reply.status <= 504)) {  // a gateway's, for a server that is down
    fail<std::runtime_error>("lost the server at ", url_, ": ",
                             reply.code != CURLE_OK ? curl_easy_strerror(reply.code)
                                                    : text("HTTP status ", reply.status));
  } else if (const std::size_t output = reply.body.find("\"output\"");
             reply.status != 200 || output == std::string::npos) {
    result.failure = text("the server gave an error with HTTP status ", reply.status);
  } else {
    // Python writes NaN and -Infinity, which are not JSON.
    result.value = last_number(
        std::string_view(reply.body).substr(output, reply.body.find("]]", output) - output));
    result.failure = result.value ? "" : "the server gave no number";
  }
  if (!result.value || !std::isfinite(*result.value)) {
    std::filesystem::create_directories(trial.folder);
    replace_file((trial.folder / "reply.txt").string(), reply.body);
  }
  return result;
}

}  // namespace programs
