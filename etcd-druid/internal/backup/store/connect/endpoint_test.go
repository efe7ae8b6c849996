package connect

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhichEndpointsHaveNoSubdomains(t *testing.T) {
	g := NewWithT(t)

	tests := map[string]bool{
		"":                                    false,
		"https://s3.example.com":              false,
		"https://s3.example.com:443":          false,
		"http://minio":                        true,
		"https://s3.example.com:9000":         true,
		"http://s3.storage.svc":               true,
		"http://s3.storage.svc.cluster.local": true,
		"http://[::1]":                        true,
	}

	for endpoint, expected := range tests {
		g.Expect(hasNoSubdomains(endpoint)).To(Equal(expected), endpoint)
	}
}

func TestAnAzureAccountGoesInTheHostOrThePath(t *testing.T) {
	g := NewWithT(t)

	g.Expect(azureServiceURL("", "a")).To(Equal("https://a.blob.core.windows.net"))
	g.Expect(azureServiceURL("http://azurite:10000", "a")).To(Equal("http://azurite:10000/a"))
	g.Expect(azureServiceURL("http://azurite:10000/a", "a")).To(Equal("http://azurite:10000/a"))
	g.Expect(azureServiceURL("https://a.blob.example:8443", "a")).To(Equal("https://a.blob.example:8443"))
}
