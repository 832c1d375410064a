// Stands in for the runtime's lexer.c. It counts bytes only, since the host finds the lines.

Cursor cursor;

// look_at_wide_character also stops the cursor at the end.
__attribute__((noinline)) int32_t look_at_wide_character(void) {
  if (*cursor.at == 0) {
    spend(1); // a scanner may wait here for ever
    cursor.next = cursor.at;
    return 0;
  }
  int32_t character;
  uint32_t size = ts_decode_utf8(cursor.at, source + source_size - cursor.at, &character);
  cursor.next = cursor.at + (character == TS_DECODE_ERROR ? 1 : size);
  return character;
}

static inline Length length_of(uint32_t bytes) { return (Length){bytes, {0, bytes}}; }

static void scanner_advance(TSLexer *lexer, bool skip) {
  if (skip) cursor.token_start = cursor.next;
  lexer->lookahead = look_at(cursor.next);
}

static void scanner_mark_end(TSLexer *lexer) { cursor.token_end = cursor.at; }

static uint32_t scanner_column(TSLexer *lexer) {
  uint32_t column = 0;
  for (const uint8_t *at = cursor.at; at > source && at[-1] != '\n'; at--) {
    spend(1);
    column += (at[-1] & 0xC0) != 0x80;
  }
  return column;
}

static bool scanner_at_range_start(const TSLexer *lexer) { return cursor.at == source; }

static bool scanner_at_end(const TSLexer *lexer) { return *cursor.at == 0; }

static TSLexer lexer = {
  .advance = scanner_advance,
  .mark_end = scanner_mark_end,
  .get_column = scanner_column,
  .is_at_included_range_start = scanner_at_range_start,
  .eof = scanner_at_end,
};

static inline void start_token(const uint8_t *at) {
  cursor.token_start = at;
  cursor.token_end = NULL;
  lexer.result_symbol = 0;
  lexer.lookahead = look_at(at);
}

static inline void finish_token(const uint8_t *from) {
  spend(1 + (cursor.at - from));
  if (!cursor.token_end) cursor.token_end = cursor.at;
  if (cursor.token_end < cursor.token_start) cursor.token_start = cursor.token_end;
}
