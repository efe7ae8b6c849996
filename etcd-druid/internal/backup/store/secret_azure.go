package store

import (
	"encoding/base64"
	"strings"
)

// AzureSettings are the name of a storage account and its shared key.
type AzureSettings struct {
	Account string
	Key     string
}

func (s *Settings) readAzure(secret *secretReader) {
	s.Azure.Account = secret.word("storageAccount")
	secret.require("storageAccount", s.Azure.Account)

	s.Azure.Key = secret.text("storageKey")
	secret.require("storageKey", s.Azure.Key)

	if _, err := base64.StdEncoding.DecodeString(s.Azure.Key); err != nil {
		secret.addProblem("the key storageKey must be the account's key as Azure shows it, in base64")
	}

	domain := secret.word("domain")
	if s.Endpoint == "" {
		s.Endpoint = azureEndpoint(secret, s.Azure.Account, domain)
	}
}

// azureEndpoint returns the endpoint that the key "domain" describes, or "" for Azure's public one.
func azureEndpoint(secret *secretReader, account, domain string) string {
	// For an emulator, or if it is a URL, the key holds the whole endpoint.
	emulated := secret.isTrue("emulatorEnabled")
	if emulated || strings.Contains(domain, "://") {
		endpoint := secret.endpoint(schemeHTTP, "domain")
		secret.require("domain", endpoint)

		return endpoint
	}

	if domain == "" {
		return ""
	}

	endpoint, err := CleanEndpoint(account + "." + domain)
	if err != nil {
		secret.addProblem("the key domain must be a domain such as blob.core.windows.net")
		return ""
	}

	return endpoint
}
