package store

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestURLsAsPeopleTypeThem(t *testing.T) {
	g := NewWithT(t)
	relative, err := filepath.Abs("store")
	g.Expect(err).NotTo(HaveOccurred())

	for raw, expected := range map[string]Location{
		"file:///backups/store/": {Provider: Local, Container: "/backups/store"},
		"file:/backups/a%20b":    {Provider: Local, Container: "/backups/a b"},
		"/backups/100%?\n":       {Provider: Local, Container: "/backups/100%?"},
		"./store/":               {Provider: Local, Container: relative},
		"S3://bucket":            {Provider: S3, Container: "bucket"},
		"gs://bucket//a//b/":     {Provider: GCS, Container: "bucket", Prefix: "a/b"},
		"azblob://c/a?endpoint=http://azurite:10000/account/": {
			Provider:  Azure,
			Container: "c",
			Prefix:    "a",
			Endpoint:  "http://azurite:10000/account",
		},
		"s3://b/a?endpoint=s3.example&region=r&pathStyle=true": {
			Provider:  S3,
			Container: "b",
			Prefix:    "a",
			Endpoint:  "https://s3.example",
			Region:    "r",
			PathStyle: true,
		},
		"s3://b?provider=alicloud": {Provider: OSS, Container: "b"},
	} {
		g.Expect(ParseURL(raw)).To(Equal(expected), raw)
	}

	for raw, complaint := range map[string]string{
		"":                          "empty",
		"file://backups/store":      "three slashes",
		"https://s3.example/bucket": "?endpoint=",
		"s3://minio:9000/bucket":    "?endpoint=",
		"s3:///prefix":              "bucket's name",
		"s3://b/a/../c":             `".."`,
		"s3://b?endpont=x":          "endpont",
		"gs://b?region=r":           "region",
		"s3://b?provider=gcp":       "must be S3",
		"s3://id:hunter2@b/a":       "no credentials",
		"s3://b?endpoint=https://id:hunter2@host": "no credentials",
		"s3://id:hunter2%@b":                      "malformed",
	} {
		g.Expect(ParseURL(raw)).Error().To(MatchError(And(ContainSubstring(complaint), Not(ContainSubstring("hunter2")))), raw)
	}
}

func TestALocationSurvivesBeingPrinted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		location := Location{
			Provider:  rapid.SampledFrom([]Provider{Local, S3, GCS, Azure, ECS, OCS, OSS, COS}).Draw(t, "provider"),
			Container: rapid.StringMatching(`[a-z][-a-z._]{1,5}[a-z]`).Draw(t, "container"),
			Prefix:    CleanPrefix(rapid.StringMatching(`[ab/ ?#%&ä+]{0,8}`).Filter(func(p string) bool { return CleanPrefix(CleanPrefix(p)) == CleanPrefix(p) }).Draw(t, "prefix")),
			Endpoint:  rapid.SampledFrom([]string{"", "http://[::1]:9000", "https://host/a&b"}).Draw(t, "endpoint"),
		}

		expected := location
		if location.Provider == Local {
			location.Container = "/" + location.Container
			expected = Location{Provider: Local, Container: filepath.Join(location.Container, location.Prefix)}
		}

		NewWithT(t).Expect(ParseURL(location.String())).To(Equal(expected))
	})
}

func TestProviders(t *testing.T) {
	g := NewWithT(t)
	for name, expected := range map[string]Provider{
		"AWS":       S3,
		"stackit":   S3,
		"gcp":       GCS,
		"Azure":     Azure,
		"abs":       Azure,
		"dell":      ECS,
		"openshift": OCS,
		"alicloud":  OSS,
		"LOCAL":     Local,
	} {
		g.Expect(ParseProvider(name)).To(Equal(expected))
	}

	g.Expect(ParseProvider("OpenStack")).Error().To(And(MatchError(ErrUnsupported), MatchError(ContainSubstring("unsupported"))))
	g.Expect(ParseProvider("s4")).Error().To(MatchError(ContainSubstring(`"s4"`)))
}
