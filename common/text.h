// String helpers. They accept any bytes, whether or not those are valid UTF-8.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

// Splits `text` at each separator, keeping empty pieces. The results point into `text`.
std::vector<std::string_view> Split(std::string_view text, char separator);

// Splits `text` into lines without their LF or CRLF. A final line ending adds no empty line.
std::vector<std::string_view> Lines(std::string_view text);

std::string_view FirstLine(std::string_view text);
std::string_view Trim(std::string_view text);
bool Contains(std::string_view text, std::string_view part);

// Returns at most `max_bytes` of `text`, plus "..." if any was cut. Never splits a character.
std::string Truncate(std::string_view text, std::size_t max_bytes);

// Formats a number with its noun: "1 run", "2 runs".
std::string Count(std::size_t number, std::string_view noun);

// Joins up to `max_items` items for a message: "a", "a and b", "a, b, c and 4 more".
std::string SummarizeList(const std::vector<std::string>& items, std::size_t max_items = 3);

// Abbreviates a git object id for display.
std::string_view ShortId(std::string_view id);

// Joins `words` into a shell command line, with quotes where they are needed.
std::string ShellJoin(const std::vector<std::string>& words);

// These convert any bytes to valid UTF-8 and back, because a Protobuf string must be valid UTF-8.
// Ordinary text is unchanged. proto/faultline/v1/tree.proto specifies the encoding.
std::string EscapeBytes(std::string_view bytes);
std::string UnescapeBytes(std::string_view text);

// Makes untrusted text safe to print on a terminal. Drops colour codes, and escapes other control
// characters, bidirectional marks and invalid bytes. Keeps tabs and line feeds.
std::string Printable(std::string_view text);

// Like Printable, but replaces line feeds and tabs with spaces.
std::string PrintableLine(std::string_view text);

}  // namespace faultline
