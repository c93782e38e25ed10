// What the statements of a Python module define, and which names they use.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "runner/syntax/syntax_tree.h"

namespace faultline::runner::python {

// An attribute is written with its dot: `a.b` uses "a" and ".b".
using Names = std::set<std::string, std::less<>>;

// The names that the node may read. Parameters count, as they may ask for fixtures.
Names NamesUsedBy(const Node& node);

// The names that the statement binds. Empty if it may do more than bind names.
Names NamesBoundBy(const Node& statement);

// The name that one part of an import binds: `c` for `a.b as c`, and `a` for `a.b`.
std::string NameImportedBy(const Node& part);

// The parts of an import statement that bind a name. Empty for any other statement.
std::vector<const Node*> ImportedParts(const Node& statement);

// The function or class beneath any decorators, or else the statement itself.
const Node& DefinitionOf(const Node& statement);

bool IsFixture(const Node& statement);
bool IsTestFunction(const Node& statement);

}  // namespace faultline::runner::python
