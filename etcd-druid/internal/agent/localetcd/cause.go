package localetcd

import (
	"regexp"
	"strings"

	"google.golang.org/grpc/status"
)

var networkFault = regexp.MustCompile(`connection refused|no such host|no route to host|network is unreachable|first record does not look like a TLS handshake`)

// cause words a failed call without the times and port numbers that would change a report on every try.
func cause(err error) string {
	text := status.Convert(err).Message()
	lower := strings.ToLower(text)
	switch {
	case certificateFault.MatchString(text):
		return certificateFault.FindString(text)
	case networkFault.MatchString(text):
		return networkFault.FindString(text)
	case strings.Contains(lower, "deadline") || strings.Contains(lower, "i/o timeout"):
		return "no answer in time"
	case strings.Contains(text, "EOF") || strings.Contains(text, "connection reset") || strings.Contains(text, "broken pipe"):
		return "the other end hangs up, as it does if it expects TLS or rejects the certificate or address that calls it"
	case strings.Contains(text, "lookup "):
		return "its name cannot be looked up"
	}

	return text
}
