package clusterspec

import (
	"errors"
	"fmt"
	"strings"
)

// FieldError says what is wrong with one field of a Cluster.
type FieldError struct {
	// Field begins with "shape.", "aws." or "vsphere.". FieldNames turn it into the path that the user wrote.
	Field string
	Text  string
	// Temporary is true if the same value may be valid at another time, such as a version or a name. Admission
	// then accepts the claim with a warning, but nobody can approve it.
	Temporary bool
}

func (e FieldError) Error() string {
	return e.Field + ": " + e.Text
}

func invalid(field, format string, args ...any) error {
	return FieldError{Field: field, Text: fmt.Sprintf(format, args...)}
}

// IsTemporary reports whether an error is a FieldError that is Temporary.
func IsTemporary(err error) bool {
	fieldError, isFieldError := errors.AsType[FieldError](err)

	return isFieldError && fieldError.Temporary
}

// FieldNames translate the field of a FieldError into its path in one kind of resource.
type FieldNames struct {
	replacer *strings.Replacer
}

// The paths of the fields in each kind.
var (
	InClaim = FieldNames{replacer: strings.NewReplacer(
		"shape.", "spec.",
		"aws.", "spec.providerAwsSpec.",
		"vsphere.", "spec.providerVsphereSpec.",
	)}
	InUpdate = FieldNames{replacer: strings.NewReplacer(
		"shape.masterNum", "spec.updatedMasterNum",
		"shape.workerNum", "spec.updatedWorkerNum",
		"shape.version", "spec.updatedVersion",
		"vsphere.vcenterTemplate", "spec.updatedVcenterTemplate",
	)}
	InManager = FieldNames{replacer: strings.NewReplacer(
		"shape.clusterName", "metadata.name",
		"shape.", "spec.",
		"aws.", "awsSpec.",
		"vsphere.", "vsphereSpec.",
	)}
)

// Explain returns the message of an error, with the field named as that kind of resource names it.
func (n FieldNames) Explain(err error) string {
	fieldError, isFieldError := errors.AsType[FieldError](err)
	if !isFieldError {
		return err.Error()
	}

	return n.replacer.Replace(fieldError.Field) + ": " + fieldError.Text
}
