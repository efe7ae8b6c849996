package store

import (
	"cmp"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"path"
	"strings"
)

// DefaultHostPath is where a Local store's containers are, unless its Secret says otherwise.
const DefaultHostPath = "/etc/gardener/local-backupbuckets"

// Settings are what a store's Secret says. Only the provider's own part is filled in.
type Settings struct {
	// Endpoint is the location's, or else the Secret's. It is empty for the provider's public one.
	Endpoint           string
	TrustedCA          []byte
	InsecureSkipVerify bool

	S3       S3Settings
	GCS      GCSSettings
	Azure    AzureSettings
	HostPath string
}

// GCSSettings hold Google's credentials file, which is empty for an emulator.
type GCSSettings struct {
	Credentials []byte
	// Type is the file's, such as service_account.
	Type string
	// Federated means that the Secret's key "token" is what the file's credential_source refers to.
	Federated bool
}

// AzureSettings name a storage account and its shared key.
type AzureSettings struct{ Account, Key string }

// CheckSecret names each key that is missing or malformed, and never a value.
func CheckSecret(provider Provider, data map[string][]byte) error {
	_, err := ParseSecret(Location{Provider: provider}, data)
	return err
}

// ParseSecret is CheckSecret for a location, whose endpoint and region make the Secret's unnecessary.
func ParseSecret(location Location, data map[string][]byte) (Settings, error) {
	k := newKeys(data)
	s := Settings{Endpoint: location.Endpoint}
	switch location.Provider {
	case Local:
		s.HostPath = path.Clean(cmp.Or(k.text("hostPath"), DefaultHostPath))
		if !path.IsAbs(s.HostPath) {
			k.complain("the key hostPath must be an absolute path")
		}
	case GCS:
		s.readGCS(k)
	case Azure:
		k.unfold()
		s.readAzure(k)
	case S3, ECS, OCS, OSS, COS:
		k.unfold()
		s.readS3(k, location)
	default:
		_, err := ParseProvider(string(location.Provider))
		return Settings{}, cmp.Or(err, errors.New("the provider's name has not been parsed"))
	}

	s.InsecureSkipVerify = k.isTrue("insecureSkipVerify")
	if pem := k.text("trustedCaCert"); pem != "" {
		s.TrustedCA = []byte(pem)
		if !x509.NewCertPool().AppendCertsFromPEM(s.TrustedCA) {
			k.complain("the key trustedCaCert must hold a certificate in PEM form")
		}
	}

	if len(k.problems) > 0 {
		return Settings{}, errors.New(strings.Join(k.problems, "; and "))
	}

	return s, nil
}

func (s *Settings) readGCS(k *keys) {
	emulated := k.isTrue("emulatorEnabled")
	s.Endpoint = cmp.Or(s.Endpoint, k.endpoint(emulated, "storageAPIEndpoint"))
	if emulated {
		k.require("storageAPIEndpoint", s.Endpoint)
		return
	}

	name := "serviceaccount.json"
	if k.text(name) == "" && k.text("credentialsConfig") != "" {
		name = "credentialsConfig"
	} else if k.text(name) == "" {
		name = cmp.Or(k.document(), name)
	}

	if k.require(name, k.text(name)) == "" {
		return
	}

	var file struct {
		Type        string `json:"type"`
		ClientEmail string `json:"client_email"`
		PrivateKey  string `json:"private_key"`
	}

	content := []byte(k.text(name))
	switch {
	case json.Unmarshal(content, &file) != nil || file.Type == "":
		k.complain("the key %s must hold the JSON file that Google Cloud issued", name)
	case file.Type == "service_account" && (file.ClientEmail == "" || file.PrivateKey == ""):
		k.complain("the key %s lacks client_email or private_key; use the whole file that Google Cloud issued", name)
	default:
		s.GCS = GCSSettings{
			Credentials: content,
			Type:        file.Type,
			Federated:   file.Type == "external_account" && k.text("token") != "",
		}
	}
}

func (s *Settings) readAzure(k *keys) {
	s.Azure = AzureSettings{
		Account: k.require("storageAccount", k.word("storageAccount")),
		Key:     k.require("storageKey", k.text("storageKey")),
	}
	if _, err := base64.StdEncoding.DecodeString(s.Azure.Key); err != nil {
		k.complain("the key storageKey must be the account's key as Azure shows it, in base64")
	}

	domain := k.word("domain")
	switch {
	case s.Endpoint != "":
	case k.isTrue("emulatorEnabled") || strings.Contains(domain, "://"):
		s.Endpoint = k.require("domain", k.endpoint(true, "domain"))
	case domain != "":
		var err error
		s.Endpoint, err = CleanEndpoint(s.Azure.Account + "." + domain)
		if err != nil {
			k.complain("the key domain must be a domain such as blob.core.windows.net")
		}
	}
}
