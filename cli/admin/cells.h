// Small things that the fleet's tables share.
#pragma once

#include <string>
#include <vector>

#include "cli/view/page.h"
#include "faultline/v1/account_service.pb.h"

namespace faultline::cli {

// "set aside" for STATE_SET_ASIDE.
std::string EnumLabel(const std::string& enum_value);

// "1.250".
std::string Hours(const google::protobuf::Duration& duration);

// "gpu (hosted)".
std::string PoolLabel(const std::string& pool, bool hosted);

Page SentencePage(std::string text);

// The table, or the sentence if it has no rows.
Page TableOrSentence(const std::vector<std::string>& headings, const std::vector<Row>& rows,
                     std::string sentence);

// The secret alone, so that it can be sent to a file.
Page SecretPage(const v1::Token& token);

}  // namespace faultline::cli
