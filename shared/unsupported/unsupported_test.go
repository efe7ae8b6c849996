package unsupported_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/unsupported"
)

var rules = []unsupported.Rule{
	{Path: "spec.selector", Reason: "the labels are fixed"},
	{Path: "spec.*.claims", Reason: "no pod declares them"},
	{Path: "spec.*.volumes.provisioner", Reason: "there is one provisioner", Harmless: []string{"StatefulSet"}},
}

func TestFindNamesEachFieldThatIsSet(t *testing.T) {
	pathsBySpec := map[string][]string{
		`{replicas: 3}`:                          nil,
		`{selector: {}}`:                         {"spec.selector"},
		`{fe: {selector: a}}`:                    nil,
		`{fe: {claims: [a]}, be: {claims: [b]}}`: {"spec.be.claims", "spec.fe.claims"},
		`{groups: [{}, {claims: [a]}]}`:          {"spec.groups[1].claims"},
		`{be: {volumes: [{provisioner: StatefulSet}, {provisioner: Operator}]}}`: {"spec.be.volumes[1].provisioner"},
	}

	for spec, paths := range pathsBySpec {
		g := NewWithT(t)

		var resource map[string]any
		g.Expect(yaml.Unmarshal([]byte("spec: "+spec), &resource)).To(Succeed())

		var found []string
		for _, field := range unsupported.Find(resource, rules) {
			found = append(found, field.Path)
		}

		g.Expect(found).To(Equal(paths), spec)
	}
}

func TestFieldsWithOneReasonShareASentence(t *testing.T) {
	var fields unsupported.Fields
	fields.Add("spec.a", "it is old")
	fields.Add("spec.b", "it is unsafe")
	fields.Add("spec.c", "it is old")

	NewWithT(t).Expect(fields.Sentences()).To(Equal([]string{
		"unsupported, since it is old: spec.a, spec.c",
		"unsupported, since it is unsafe: spec.b",
	}))
}
