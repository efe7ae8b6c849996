package source

import (
	"fmt"
	"slices"
	"strings"
)

// The causes of a failed run, which become the reasons of an EtcdBackup's conditions.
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

var reasons = []string{Unreachable, CertificateExpired, CertificateMismatch, KeyMissing, NotAuthorized, ForeignStore, StoreFailed, Failed}

// Problem is a failure with its cause.
type Problem struct{ Reason, Message string }

func (p *Problem) Error() string { return p.Message }

// Problemf words a Problem.
func Problemf(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Report is the problem as a pod's termination message.
func (p *Problem) Report() string { return p.Reason + ": " + p.Message }

// ParseReport also takes the last words of a pod that could write no report.
func ParseReport(text string) *Problem {
	if reason, message, _ := strings.Cut(text, ": "); slices.Contains(reasons, reason) {
		return &Problem{Reason: reason, Message: message}
	}

	return &Problem{Reason: Failed, Message: text}
}
