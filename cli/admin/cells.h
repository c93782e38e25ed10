// Formatting helpers that the administration commands share.
#pragma once

#include <string>
#include <vector>

#include "cli/view/page.h"
#include "faultline/v1/account_service.pb.h"

namespace faultline::cli {

// Returns an enum value's name in words, such as "draining" for STATE_DRAINING.
std::string EnumLabel(const std::string& enum_value);

// Returns the duration in hours, such as "1.250".
std::string Hours(const google::protobuf::Duration& duration);

// Returns a label such as "gpu (hosted)". Hosted runners are shared by all tenants.
std::string PoolLabel(const std::string& pool, bool hosted);

Page SentencePage(std::string text);

// Returns the table, or the sentence if there are no rows.
Page TableOrSentence(const std::vector<std::string>& headings, const std::vector<Row>& rows,
                     std::string sentence);

// Returns a page with only the secret, so that the output can be redirected to a file.
Page SecretPage(const v1::Token& token);

}  // namespace faultline::cli
