#include "rulebook_text.h"

#include <bit>
#include <cctype>
#include <charconv>
#include <string_view>

namespace gamefuzz {
namespace {

struct Writer {
  const int64_t* values;
  bool labels;
  std::string text = {};

  void Number(auto value) {
    char digits[32];
    text.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
  }

  void Separate(int64_t position) {
    if (position) text += labels ? ", " : " ";
  }

  void Write(const Shape& shape) {
    switch (shape.kind) {
      case KIND_INTEGER:
        if (!shape.names) return Number(*values++);
        text += shape.names[*values++];
        return;
      case KIND_REAL:
        return Number(std::bit_cast<double>(*values++));
      case KIND_TEXT:
        text += '"';
        for (int64_t left = *values++; left--; text += *values++) {
          if (*values == '"' || *values == '\\') text += '\\';
        }
        text += '"';
        return;
      case KIND_STRUCT:
        if (labels) text += '{';
        for (int field = 0; field < shape.part_count; ++field) {
          Separate(field);
          if (labels) text.append(shape.parts[field].label).append(": ");
          Write(shape.parts[field]);
        }
        if (labels) text += '}';
        return;
      case KIND_ALTERNATIVE: {
        const Shape& option = shape.parts[*values++];
        text.append(option.label).append(" ");
        return Write(option);
      }
      case KIND_ARRAY:
      case KIND_VECTOR:
        text += '[';
        const int64_t length = shape.kind == KIND_ARRAY ? shape.high : *values++;
        for (int64_t element = 0; element < length; ++element) {
          Separate(element);
          Write(*shape.parts);
        }
        text += ']';
    }
  }
};

bool IsInWord(unsigned char character) { return std::isalnum(character) || character == '_'; }

struct Reader {
  std::string_view rest;
  std::vector<int64_t> values = {};

  // Goes past all that the two forms differ in: labels, braces, commas and spaces.
  void Skip() {
    while (true) {
      rest.remove_prefix(std::min(rest.find_first_not_of(" ,{}"), rest.size()));
      size_t word = 0;
      while (word < rest.size() && IsInWord(rest[word])) ++word;
      if (!rest.substr(word).starts_with(':')) return;
      rest.remove_prefix(word + 1);
    }
  }

  bool Take(std::string_view token) {
    Skip();
    if (!rest.starts_with(token)) return false;
    if (IsInWord(token.back()) && rest.size() > token.size() && IsInWord(rest[token.size()])) {
      return false;
    }
    rest.remove_prefix(token.size());
    return true;
  }

  template <typename Type>
  bool Number() {
    Skip();
    Type value{};
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
    rest.remove_prefix(end - rest.begin());
    values.push_back(std::bit_cast<int64_t>(value));
    return error == std::errc() && (rest.empty() || (!IsInWord(rest[0]) && rest[0] != '.'));
  }

  bool Integer(const Shape& shape) {
    if (!shape.names) {
      return Number<int64_t>() && values.back() >= shape.low && values.back() <= shape.high;
    }
    for (values.push_back(0); values.back() <= shape.high; ++values.back()) {
      if (Take(shape.names[values.back()])) return true;
    }
    return false;
  }

  bool Text() {
    if (!Take("\"")) return false;
    const size_t length = values.size();
    for (values.push_back(0); rest.size() > 1 && rest[0] != '"'; ++values[length]) {
      if (rest[0] == '\\') rest.remove_prefix(1);
      values.push_back(static_cast<unsigned char>(rest[0]));
      rest.remove_prefix(1);
    }
    return Take("\"");
  }

  bool Alternative(const Shape& shape) {
    for (int option = 0; option < shape.part_count; ++option) {
      Reader trial = *this;
      trial.values.push_back(option);
      // The space keeps `Int[2]` from being taken for `Int`.
      if (trial.Take(shape.parts[option].label) && (trial.rest.empty() || trial.rest[0] == ' ') &&
          trial.Read(shape.parts[option])) {
        *this = trial;
        return true;
      }
    }
    return false;
  }

  bool Elements(const Shape& shape) {
    if (!Take("[")) return false;
    const size_t start = values.size();
    int64_t length = 0;
    for (; length < shape.low || !Take("]"); ++length) {
      const size_t before = rest.size();
      if (length == shape.high || !Read(*shape.parts)) return false;
      if (length >= shape.low && rest.size() == before) return false;
    }
    if (shape.kind == KIND_VECTOR) values.insert(values.begin() + start, length);
    return true;
  }

  bool Read(const Shape& shape) {
    switch (shape.kind) {
      case KIND_INTEGER:
        return Integer(shape);
      case KIND_REAL:
        return Number<double>();
      case KIND_TEXT:
        return Text();
      case KIND_ALTERNATIVE:
        return Alternative(shape);
      case KIND_ARRAY:
      case KIND_VECTOR:
        return Elements(shape);
      case KIND_STRUCT:
        for (int field = 0; field < shape.part_count; ++field) {
          if (!Read(shape.parts[field])) return false;
        }
        return true;
    }
  }
};

}  // namespace

std::string WriteMove(const Statement& statement, const int64_t* values, bool labels) {
  Writer writer{values, labels, statement.name};
  if (labels || statement.arguments.part_count) writer.text += ' ';
  writer.Write(statement.arguments);
  return std::move(writer.text);
}

std::string WriteArgument(const Statement& statement, const int64_t* values, int position) {
  Writer writer{values, false};
  for (int argument = 0; argument <= position; ++argument) {
    writer.text.clear();
    writer.Write(statement.arguments.parts[argument]);
  }
  return std::move(writer.text);
}

std::optional<std::vector<int64_t>> ReadMove(const Statement& statement, const std::string& text) {
  Reader reader{text};
  if (!reader.Take(statement.name) || !reader.Read(statement.arguments)) return std::nullopt;
  reader.Skip();
  if (!reader.rest.empty()) return std::nullopt;
  return std::move(reader.values);
}

}  // namespace gamefuzz
