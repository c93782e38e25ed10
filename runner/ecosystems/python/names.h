// Finds the names that the statements of a Python module define and use.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "runner/syntax/syntax_tree.h"

namespace faultline::runner::python {

// A set of names. An attribute includes its dot: `a.b` uses "a" and ".b".
using Names = std::set<std::string, std::less<>>;

// Returns the names that the node may read. A function's parameters are included, since pytest
// treats them as the names of fixtures.
Names NamesUsedBy(const Node& node);

// Returns the names that the statement binds, or an empty set if it may have other effects.
Names NamesBoundBy(const Node& statement);

// Returns the name that one part of an import binds: `c` for `a.b as c`, and `a` for `a.b`.
std::string NameImportedBy(const Node& part);

// Returns the parts of an import statement that bind a name, or nothing for another statement.
std::vector<const Node*> ImportedParts(const Node& statement);

// Returns the function or class under any decorators, or else the statement itself.
const Node& DefinitionOf(const Node& statement);

bool IsFixture(const Node& statement);
bool IsTestFunction(const Node& statement);

}  // namespace faultline::runner::python
