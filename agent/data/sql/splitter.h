// Finds where the statements of a script end.
#pragma once

#include <vector>

#include "agent/data/dialect.h"
#include "agent/data/sql/lexer.h"

namespace weir::agent {

// The statements, without their semicolons and the space around them. None is empty. Oracle's
// PL/SQL keeps its semicolons, and runs to a `/` after one of them, or to the end.
std::vector<Tokens> SplitStatements(Tokens tokens, const Dialect& dialect);

}  // namespace weir::agent
