// Strings of bytes, which are usually but not always UTF-8.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

// The views point into `text`. Empty pieces are kept.
std::vector<std::string_view> Split(std::string_view text, char separator);

// The lines without their LF or CRLF. A final line end starts no further line.
std::vector<std::string_view> Lines(std::string_view text);

std::string_view FirstLine(std::string_view text);
std::string_view Trim(std::string_view text);
bool Contains(std::string_view text, std::string_view part);

// At most `max_bytes` of the text and then "..." if any was cut. Never splits a character.
std::string Truncate(std::string_view text, std::size_t max_bytes);

// "1 run", "2 runs".
std::string Count(std::size_t number, std::string_view noun);

// "a", "a and b", "a, b, c and 4 more".
std::string SummarizeList(const std::vector<std::string>& items, std::size_t most = 3);

// The first characters of a git id, enough for people.
std::string_view ShortId(std::string_view id);

// The words as one would type them into a shell.
std::string ShellJoin(const std::vector<std::string>& words);

// Turns any bytes into valid UTF-8 and back, as proto/faultline/v1/tree.proto describes. Ordinary
// text is unchanged.
std::string EscapeBytes(std::string_view bytes);
std::string UnescapeBytes(std::string_view text);

// Makes untrusted text harmless to a terminal. Colour codes are dropped; other control characters,
// marks that reorder text and invalid bytes are spelt out. Tabs and line feeds stay.
std::string Printable(std::string_view text);

// As Printable, with line feeds and tabs turned into spaces.
std::string PrintableLine(std::string_view text);

}  // namespace faultline
