package store

import (
	"crypto/x509"
	"errors"
	"path"
)

// DefaultHostPath is the directory that holds a Local store's containers, unless its Secret names another.
const DefaultHostPath = "/etc/gardener/local-backupbuckets"

// Settings are the contents of a store's Secret.
type Settings struct {
	// Endpoint is the location's endpoint, or else the Secret's. It is empty for the provider's public one.
	Endpoint           string
	TrustedCA          []byte
	InsecureSkipVerify bool

	// Of these, only the one for the store's provider is set.
	S3       S3Settings
	GCS      GCSSettings
	Azure    AzureSettings
	HostPath string
}

// ParseSecret reads the data of a store's Secret. If the location has an endpoint or a region, the Secret needs
// none. The error names every key that is missing or malformed, and never quotes a value.
func ParseSecret(location Location, data map[string][]byte) (Settings, error) {
	secret := newSecretReader(data)
	settings := Settings{Endpoint: location.Endpoint}

	switch location.Provider {
	case Local:
		settings.HostPath = readHostPath(secret)
	case GCS:
		settings.readGCS(secret)
	case Azure:
		secret.expandJSONKey()
		settings.readAzure(secret)
	case S3, ECS, OCS, OSS, COS:
		secret.expandJSONKey()
		settings.readS3(secret, location)
	default:
		if _, err := ParseProvider(string(location.Provider)); err != nil {
			return Settings{}, err
		}

		return Settings{}, errors.New("the provider's name has not been parsed")
	}

	settings.InsecureSkipVerify = secret.isTrue("insecureSkipVerify")
	settings.TrustedCA = readTrustedCA(secret)

	if err := secret.err(); err != nil {
		return Settings{}, err
	}

	return settings, nil
}

func readHostPath(secret *secretReader) string {
	hostPath := secret.text("hostPath")
	if hostPath == "" {
		return DefaultHostPath
	}

	if !path.IsAbs(hostPath) {
		secret.addProblem("the key hostPath must be an absolute path")
	}

	return path.Clean(hostPath)
}

func readTrustedCA(secret *secretReader) []byte {
	pem := secret.text("trustedCaCert")
	if pem == "" {
		return nil
	}

	hasCertificate := x509.NewCertPool().AppendCertsFromPEM([]byte(pem))
	if !hasCertificate {
		secret.addProblem("the key trustedCaCert must hold a certificate in PEM form")
	}

	return []byte(pem)
}
