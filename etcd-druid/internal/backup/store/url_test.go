package store

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestURLsAreReadAsUsersTypeThem(t *testing.T) {
	g := NewWithT(t)

	inWorkingDir, err := filepath.Abs("store")
	g.Expect(err).NotTo(HaveOccurred())

	tests := map[string]Location{
		"file:///backups/store/":   {Provider: Local, Container: "/backups/store"},
		"file:/backups/a%20b":      {Provider: Local, Container: "/backups/a b"},
		"/backups/100%?\n":         {Provider: Local, Container: "/backups/100%?"},
		"./store/":                 {Provider: Local, Container: inWorkingDir},
		"S3://bucket":              {Provider: S3, Container: "bucket"},
		"gs://bucket//a//b/":       {Provider: GCS, Container: "bucket", Prefix: "a/b"},
		"s3://b?provider=alicloud": {Provider: OSS, Container: "b"},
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
	}

	for raw, expected := range tests {
		g.Expect(ParseURL(raw)).To(Equal(expected), raw)
	}
}

func TestABadURLIsRefusedWithoutQuotingAPassword(t *testing.T) {
	g := NewWithT(t)

	tests := []struct{ url, message string }{
		{url: "", message: "empty"},
		{url: "file://backups/store", message: "three slashes"},
		{url: "https://s3.example/bucket", message: "?endpoint="},
		{url: "s3://minio:9000/bucket", message: "?endpoint="},
		{url: "s3:///prefix", message: "bucket's name"},
		{url: "s3://b/a/../c", message: `".."`},
		{url: "s3://b?endpont=x", message: "endpont"},
		{url: "gs://b?region=r", message: "region"},
		{url: "s3://b?provider=gcp", message: "must be S3"},
		{url: "s3://id:hunter2@b/a", message: "no credentials"},
		{url: "s3://b?endpoint=https://id:hunter2@host", message: "no credentials"},
		{url: "s3://id:hunter2%@b", message: "malformed"},
	}

	for _, test := range tests {
		location, err := ParseURL(test.url)

		g.Expect(location).To(BeZero(), test.url)
		g.Expect(err).To(MatchError(ContainSubstring(test.message)), test.url)
		g.Expect(err.Error()).NotTo(ContainSubstring("hunter2"), test.url)
	}
}

func TestParseURLReadsWhatStringWrites(t *testing.T) {
	// Removing a slash can leave a space at one end, which a second cleaning would trim.
	cleansInOnePass := func(prefix string) bool {
		cleaned := CleanPrefix(prefix)
		return CleanPrefix(cleaned) == cleaned
	}

	anyProvider := rapid.SampledFrom([]Provider{Local, S3, GCS, Azure, ECS, OCS, OSS, COS})
	anyContainer := rapid.StringMatching(`[a-z][-a-z._]{1,5}[a-z]`)
	anyPrefix := rapid.StringMatching(`[ab/ ?#%&ä+]{0,8}`).Filter(cleansInOnePass)
	anyEndpoint := rapid.SampledFrom([]string{"", "http://[::1]:9000", "https://host/a&b"})

	rapid.Check(t, func(t *rapid.T) {
		location := Location{
			Provider:  anyProvider.Draw(t, "provider"),
			Container: anyContainer.Draw(t, "container"),
			Prefix:    CleanPrefix(anyPrefix.Draw(t, "prefix")),
			Endpoint:  anyEndpoint.Draw(t, "endpoint"),
		}
		expected := location

		// A file URL has only a path.
		if location.Provider == Local {
			location.Container = "/" + location.Container
			expected = Location{Provider: Local, Container: filepath.Join(location.Container, location.Prefix)}
		}

		NewWithT(t).Expect(ParseURL(location.String())).To(Equal(expected))
	})
}
