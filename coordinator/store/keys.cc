#include "coordinator/store/keys.h"

#include <fmt/core.h>

#include <charconv>

#include "common/text.h"

namespace faultline::coordinator {
namespace {

// 0 unless all of the text is a number.
uint64_t ParseNumber(std::string_view text, int base) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc() && end == text.end() ? number : 0;
}

}  // namespace

JobId ParseJobId(std::string tenant, std::string_view id) {
  return {std::move(tenant), ParseNumber(id, 10)};
}

namespace keys {

std::string JobCounter(std::string_view tenant) {
  return fmt::format("counter/{}/job", tenant);
}

std::string Request(std::string_view tenant, std::string_view request_id) {
  return fmt::format("request/{}/{}", tenant, request_id);
}

std::string Jobs(std::string_view tenant) {
  return fmt::format("job/{}/", tenant);
}

std::string Job(const JobId& job) {
  return fmt::format("{}{:016x}", Jobs(job.tenant), job.number);
}

std::string OpenJobs(std::string_view tenant) {
  return fmt::format("{}{}/", kAllOpenJobs, tenant);
}

std::string OpenJob(const JobId& job) {
  return fmt::format("{}{:016x}", OpenJobs(job.tenant), job.number);
}

JobId JobIn(std::string_view key) {
  const std::vector<std::string_view> parts = Split(key, '/');
  return {std::string(parts.at(1)), ParseNumber(parts.at(2), 16)};
}

std::string Tasks(const JobId& job) {
  return fmt::format("task/{}/{:016x}/", job.tenant, job.number);
}

std::string Task(const JobId& job, uint32_t task) {
  return fmt::format("{}{:08x}", Tasks(job), task);
}

std::string Ledger(std::string_view tenant) {
  return fmt::format("usage/{}/", tenant);
}

std::string Usage(const JobId& job, uint32_t task, uint32_t attempt) {
  return fmt::format("{}{:016x}/{:08x}/{:08x}", Ledger(job.tenant), job.number, task, attempt);
}

std::string Log(const JobId& job, uint32_t task, uint32_t attempt) {
  return fmt::format("log/{}/{:016x}/{:08x}/{:08x}/", job.tenant, job.number, task, attempt);
}

std::string LogPiece(const JobId& job, uint32_t task, uint32_t attempt, uint64_t offset) {
  return fmt::format("{}{:08x}", Log(job, task, attempt), offset);
}

uint64_t OffsetIn(std::string_view key) {
  return ParseNumber(Split(key, '/').back(), 16);
}

std::string Upload(std::string_view tenant, std::string_view digest) {
  return fmt::format("upload/{}/{}", tenant, digest);
}

std::string Token(std::string_view tenant, std::string_view digest) {
  return fmt::format("token/{}/{}", tenant, digest);
}

}  // namespace keys
}  // namespace faultline::coordinator
