// The lexer's place in the source, shared with the grammar's generated lexer. The source is in memory, has no zero
// byte in it and one after it, so taking a character needs none of the checks that the runtime makes.

#ifndef CURSOR_H_
#define CURSOR_H_

#include <stdint.h>

typedef struct {
  const uint8_t *at, *next; // the lookahead character, and the one after it
  const uint8_t *token_start, *token_end;
} Cursor;

extern Cursor cursor;

int32_t look_at_wide_character(void);

// look_at moves the cursor, and returns the character there.
static inline int32_t look_at(const uint8_t *at) {
  cursor.at = at;
  if ((int8_t)*at <= 0) return look_at_wide_character();
  cursor.next = at + 1;
  return *at;
}

#endif
