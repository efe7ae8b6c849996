package doris

import (
	"errors"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"
)

var (
	errLoginRefused = errors.New("Doris refuses the login") //nolint:staticcheck // Doris is a proper name.
	errUnreadable   = errors.New("its answer cannot be read")
)

var (
	passwordHashPattern = regexp.MustCompile(`\*[0-9A-F]{40}`)

	// connectionFaultPattern matches the part of a connection error that stays the same on every attempt.
	connectionFaultPattern = regexp.MustCompile(strings.Join([]string{
		`connection refused`,
		`no such host`,
		`no route to host`,
		`x509: [^":(]*[a-z]`,
		`remote error: tls: [a-z ]+`,
		`server does not support TLS`,
		`fe\.conf's .*`, // errInvalidTLSFiles
	}, "|"))
)

// Refusal is an error with which Doris has answered a request, in Doris's own words. A failure to reach Doris is
// not a Refusal.
type Refusal string

func (r Refusal) Error() string {
	return string(r)
}

// IsTemporary reports whether the refusal will end by itself. The meta service refuses to drop an FE that joined
// less than five minutes ago, and a node that it has already dropped while the FEs still list it.
func (r Refusal) IsTemporary() bool {
	text := string(r)

	return strings.Contains(text, "not in safe time") || strings.Contains(text, "can not find to drop node")
}

// asRefusal turns an error that an FE has sent into a Refusal. It returns any other error, and nil, unchanged.
func asRefusal(err error) error {
	serverError, isServerError := errors.AsType[*mysql.MySQLError](err)
	if !isServerError {
		return err
	}

	// Doris puts "errCode = 2, detailMessage = " before the text, sometimes more than once.
	const marker = "detailMessage = "

	text := serverError.Message
	if i := strings.LastIndex(text, marker); i >= 0 {
		text = text[i+len(marker):]
	}

	// A syntax error quotes the statement, which may hold the hash of a password.
	return Refusal(passwordHashPattern.ReplaceAllString(text, "(redacted)"))
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[Refusal](err)
	return refused
}

// isPrivilegeDenied reports whether Doris has refused a statement because the account lacks a privilege.
func isPrivilegeDenied(err error) bool {
	refusal, refused := errors.AsType[Refusal](err)

	return refused && strings.Contains(strings.ToLower(string(refusal)), "denied")
}

// describeError returns the text of an error for a status message. It leaves out port numbers and times, which would
// change the status on every attempt.
func describeError(err error) string {
	if refusal, refused := errors.AsType[Refusal](err); refused {
		return string(refusal)
	}

	if fault := connectionFaultPattern.FindString(err.Error()); fault != "" {
		return fault
	}

	if errors.Is(err, errUnreadable) || errors.Is(err, errLoginRefused) {
		return err.Error()
	}

	return "no answer"
}
