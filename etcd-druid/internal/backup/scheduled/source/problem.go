package source

import (
	"fmt"
	"slices"
	"strings"
)

// The reasons for a failed run. They become the reasons of an EtcdBackup's conditions.
const (
	Unreachable         = "EndpointUnreachable"
	CertificateExpired  = "CertificateExpired"
	CertificateMismatch = "CertificateMismatch"
	KeyMissing          = "SecretKeyMissing"
	NotAuthorized       = "NotAuthorized"
	ForeignStore        = "ForeignStore"
	StoreFailed         = "StoreFailed"
	Failed              = "BackupFailed"
)

var reasons = []string{
	Unreachable,
	CertificateExpired,
	CertificateMismatch,
	KeyMissing,
	NotAuthorized,
	ForeignStore,
	StoreFailed,
	Failed,
}

// Problem is an error with one of the reasons above.
type Problem struct {
	Reason  string
	Message string
}

// Problemf returns a Problem with a formatted message.
func Problemf(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Error returns the message, without the reason.
func (p *Problem) Error() string {
	return p.Message
}

// Report returns the problem as a pod's termination message.
func (p *Problem) Report() string {
	return p.Reason + ": " + p.Message
}

// ParseReport parses a termination message. Any text that is not a report, such as the end of a crashed pod's
// log, becomes a Problem with the reason Failed.
func ParseReport(text string) *Problem {
	reason, message, _ := strings.Cut(text, ": ")
	if !slices.Contains(reasons, reason) {
		return &Problem{Reason: Failed, Message: text}
	}

	return &Problem{Reason: reason, Message: message}
}
