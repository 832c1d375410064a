package store

import (
	"context"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/quire-review/quire/internal/model"
)

// These types wrap pgx's, so that every query takes any bytes as text and every error says whether to try again.

type postgresConnector struct{ driver.Connector }

func (c postgresConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, unavailable(ctx, err)
	}
	return postgresConn{conn.(*stdlib.Conn)}, nil
}

type postgresConn struct{ *stdlib.Conn }

// CheckNamedValue converts an argument as for SQLite, and escapes text.
func (postgresConn) CheckNamedValue(arg *driver.NamedValue) (err error) {
	arg.Value, err = driver.DefaultParameterConverter.ConvertValue(arg.Value)
	if text, ok := arg.Value.(string); ok {
		arg.Value = escapeText(text)
	}
	return err
}

func (c postgresConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	result, err := c.Conn.ExecContext(ctx, query, args)
	return result, explainPostgres(ctx, err)
}

func (c postgresConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := c.Conn.QueryContext(ctx, query, args)
	if err != nil {
		return nil, explainPostgres(ctx, err)
	}
	return postgresRows{rows.(*stdlib.Rows), ctx}, nil
}

func (c postgresConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := c.Conn.BeginTx(ctx, options)
	if err != nil {
		return nil, explainPostgres(ctx, err)
	}
	return postgresTx{tx, ctx}, nil
}

func (c postgresConn) Ping(ctx context.Context) error { return explainPostgres(ctx, c.Conn.Ping(ctx)) }

type postgresTx struct {
	driver.Tx
	ctx context.Context
}

func (tx postgresTx) Commit() error { return explainPostgres(tx.ctx, tx.Tx.Commit()) }

type postgresRows struct {
	*stdlib.Rows
	ctx context.Context
}

func (r postgresRows) Next(values []driver.Value) error {
	err := r.Rows.Next(values)
	if err == io.EOF { //nolint:errorlint // a wrapped one is a lost connection, not the last row
		return err
	}
	for i, value := range values {
		if text, ok := value.(string); ok && strings.Contains(text, escapeMark) {
			values[i] = unescapeText(text)
		}
	}
	return explainPostgres(r.ctx, err)
}

func explainPostgres(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		const diskFull, readOnly, idleTooLong, lockTimeout = "53100", "25006", "25P03", "55P03"
		const connection, resources, operator = "08", "53", "57"
		switch code := refusal.Code; {
		case code == diskFull:
			return fmt.Errorf("write to the database: %w", syscall.ENOSPC)
		case code == readOnly, code == idleTooLong, code == lockTimeout,
			strings.HasPrefix(code, connection), strings.HasPrefix(code, resources), strings.HasPrefix(code, operator):
			return unavailable(ctx, err)
		}
		return err
	}
	_, ofNetwork := errors.AsType[net.Error](err)
	if ofNetwork || pgconn.SafeToRetry(err) || errors.Is(err, driver.ErrBadConn) ||
		errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return unavailable(ctx, err)
	}
	return err
}

// unavailable does not blame the database when the caller has left.
func unavailable(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return outage{err}
}

// outage is a model.ErrUnavailable that reads as its cause.
type outage struct{ cause error }

func (o outage) Error() string   { return "PostgreSQL: " + o.cause.Error() }
func (o outage) Unwrap() []error { return []error{model.ErrUnavailable, o.cause} }

// PostgreSQL's text holds neither NUL nor what is not UTF-8, and a path may. Each such byte, and escapeMark itself,
// is stored as escapeMark and two hex digits.
const escapeMark = "\x01"

func escapeText(text string) string {
	if utf8.ValidString(text) && !strings.ContainsAny(text, "\x00"+escapeMark) {
		return text
	}
	escaped := make([]byte, 0, len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 && (r == utf8.RuneError || r == 0 || text[:1] == escapeMark) {
			escaped = hex.AppendEncode(append(escaped, escapeMark...), []byte{text[0]})
		} else {
			escaped = append(escaped, text[:size]...)
		}
		text = text[size:]
	}
	return string(escaped)
}

func unescapeText(escaped string) string {
	pieces := strings.Split(escaped, escapeMark)
	text := []byte(pieces[0])
	for _, piece := range pieces[1:] {
		digits := min(len(piece), 2)
		text, _ = hex.AppendDecode(text, []byte(piece[:digits]))
		text = append(text, piece[digits:]...)
	}
	return string(text)
}
