package store

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestParseProvider(t *testing.T) {
	g := NewWithT(t)

	tests := map[string]Provider{
		"AWS":       S3,
		"stackit":   S3,
		"gcp":       GCS,
		"Azure":     Azure,
		"abs":       Azure,
		"dell":      ECS,
		"openshift": OCS,
		"alicloud":  OSS,
		"LOCAL":     Local,
	}
	for name, expected := range tests {
		g.Expect(ParseProvider(name)).To(Equal(expected))
	}

	provider, err := ParseProvider("OpenStack")
	g.Expect(provider).To(BeZero())
	g.Expect(err).To(MatchError(ErrUnsupported))
	g.Expect(err).To(MatchError(ContainSubstring("unsupported")))

	g.Expect(ParseProvider("s4")).Error().To(MatchError(ContainSubstring(`"s4"`)))
}
