package remote

import (
	"regexp"
	"strings"
	"unicode"

	"google.golang.org/grpc/status"
)

const (
	redacted = "(redacted)"

	// maxQuoteBytes is how much of a provider's text a status may repeat.
	maxQuoteBytes = 300
)

// credentialPattern matches a UUID, or a long run of base64. Providers quote the consumer's ID and the ticket in
// their errors.
var credentialPattern = regexp.MustCompile(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[A-Za-z0-9+/=.]{60,}`)

// sanitize makes a provider's text fit for a status: short, printable, and without credentials.
func sanitize(text string) string {
	text = credentialPattern.ReplaceAllString(text, redacted)

	printableParts := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
	text = strings.Join(printableParts, " ")

	if len(text) > maxQuoteBytes {
		text = text[:maxQuoteBytes]
	}

	// The cut may have split a character.
	return strings.ToValidUTF8(text, "")
}

// redact returns an error's gRPC status without the consumer's ID, whatever form that has.
func (s Session) redact(err error) *status.Status {
	answer := status.Convert(err)
	if s.ConsumerID == "" {
		return answer
	}

	return status.New(answer.Code(), strings.ReplaceAll(answer.Message(), s.ConsumerID, redacted))
}
