// Comes before a grammar's parser.c, and makes its lexer move the cursor itself rather than call the runtime three
// times for each character.

#include "cursor.h"
#include "tree_sitter/parser.h"

#undef START_LEXER
#define START_LEXER()                                  \
  bool result = false, skip = false, eof = false;      \
  int32_t lookahead = lexer->lookahead;                \
  goto start;                                          \
  next_state:                                          \
  if (skip) cursor.token_start = cursor.next;          \
  lookahead = look_at(cursor.next);                    \
  skip = false;                                        \
  start:

#undef ACCEPT_TOKEN
#define ACCEPT_TOKEN(symbol)     \
  result = true;                 \
  lexer->result_symbol = symbol; \
  cursor.token_end = cursor.at;

// Turns "lexer->eof(lexer)" into a test of the lookahead.
#define eof(lexer) result_symbol * 0 + (lookahead == 0)
