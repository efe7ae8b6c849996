package main

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/disaggregated"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/metaservice"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
)

// describeSteps returns a line for each step, with its name and the steps that it depends on.
func describeSteps[S any](registry component.Registry[S]) []string {
	var lines []string

	for _, step := range registry {
		switch step := step.(type) {
		case component.Action[S]:
			lines = append(lines, step.Name+clause("needs", step.Needs...)+clause("after", step.After...))
		case component.Component[S]:
			lines = append(lines, step.Name+clause("needs", step.Needs...)+clause("held by", step.HeldBy))
		}
	}

	return lines
}

func clause(relation string, steps ...string) string {
	names := strings.Join(steps, ", ")
	if names == "" {
		return ""
	}

	return " " + relation + " " + names
}

// wantSteps returns the steps that all kinds share, with one kind's own steps in their place.
func wantSteps(ownSteps []string, groupsNeeds string) []string {
	before := []string{
		"spec",
		"credentials needs spec",
	}

	after := []string{
		"adoption needs credentials",
		"data-directories needs adoption",
		"parking",
		"ledger needs data-directories",
		"root-history needs credentials",
		"root-secret needs root-history",
		"login needs credentials",
		"guard needs ledger",
		"removed-groups needs ledger",
		"groups needs " + groupsNeeds + " held by removed-groups",
		"founding needs ledger",
		"recovery needs credentials",
		"account needs ledger",
		"admin-password needs ledger",
		"root-password needs root-secret, account",
		"scale-in needs ledger",
		"rollout after groups",
		"nodes needs ledger",
	}

	return slices.Concat(before, ownSteps, after)
}

// Each kind has its own list of the shared steps. Their order protects data, so the three lists must not drift apart.
func TestEveryKindRunsTheSharedStepsInTheSameOrder(t *testing.T) {
	g := NewWithT(t)
	options := common.Options{Admin: doris.MySQLClient{}}

	g.Expect(describeSteps(doriscluster.Define(options).Registry)).To(Equal(wantSteps(nil, "ledger")))

	g.Expect(describeSteps(disaggregated.Define(options, nil).Registry)).To(Equal(wantSteps(
		[]string{"token needs credentials", "instance needs credentials", "instance-exists needs credentials"},
		"ledger, token, instance-exists",
	)))

	g.Expect(describeSteps(metaservice.Define(options).Registry)).To(Equal(wantSteps(
		[]string{"foundationdb needs credentials", "connection-string after foundationdb"},
		"ledger, foundationdb, connection-string",
	)))
}
