// The only file of the command that includes the JSON library, which escapes its strings.
#include "tools/json_writer.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "tools/text.hpp"

namespace heft::tools {

std::string json_string(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  // Nearly every name is plain, and the library sets up a serialiser for each call.
  if (std::ranges::all_of(text, is_plain)) return std::string("\"").append(text).append("\"");
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void JsonWriter::key(std::string_view name) {
  out_.write(is_empty_ ? "{" : ",");
  is_empty_ = false;
  value(name);
  out_.write(":");
}

void JsonWriter::open(std::string_view name) {
  key(name);
  is_empty_ = true;
  ++depth_;
}

void JsonWriter::close() {
  out_.write(is_empty_ ? "{}" : "}");
  is_empty_ = false;
  if (depth_-- == 0) out_.write("\n");
}

void JsonWriter::value(double number) {
  std::string digits;
  append_number(digits, number);
  out_.write(std::isfinite(number) ? std::string_view(digits) : "null");
}

void JsonWriter::value(const std::vector<std::string>& texts) {
  out_.write("[");
  for (const std::string& text : texts) {
    if (&text != texts.data()) out_.write(",");
    value(text);
  }
  out_.write("]");
}

}  // namespace heft::tools
