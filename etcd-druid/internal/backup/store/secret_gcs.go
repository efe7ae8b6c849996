package store

import "encoding/json"

// GCSSettings are the credentials for Google Cloud Storage. They are empty for an emulator.
type GCSSettings struct {
	// Credentials is the JSON file that Google Cloud issued.
	Credentials []byte
	// Type is the file's type, such as service_account.
	Type string
	// Federated means that the file's credential_source refers to the Secret's key "token".
	Federated bool
}

func (s *Settings) readGCS(secret *secretReader) {
	const endpointKey = "storageAPIEndpoint"

	emulated := secret.isTrue("emulatorEnabled")

	defaultScheme := schemeHTTPS
	if emulated {
		defaultScheme = schemeHTTP
	}

	endpoint := secret.endpoint(defaultScheme, endpointKey)
	if s.Endpoint == "" {
		s.Endpoint = endpoint
	}

	if emulated {
		secret.require(endpointKey, s.Endpoint)
		return
	}

	s.GCS = readGCSCredentials(secret)
}

func readGCSCredentials(secret *secretReader) GCSSettings {
	key := gcsCredentialsKey(secret)

	content := secret.text(key)
	if content == "" {
		secret.addMissing(key)
		return GCSSettings{}
	}

	var file struct {
		Type        string `json:"type"`
		ClientEmail string `json:"client_email"`
		PrivateKey  string `json:"private_key"`
	}

	err := json.Unmarshal([]byte(content), &file)
	if err != nil || file.Type == "" {
		secret.addProblem("the key %s must hold the JSON file that Google Cloud issued", key)
		return GCSSettings{}
	}

	isComplete := file.ClientEmail != "" && file.PrivateKey != ""
	if file.Type == "service_account" && !isComplete {
		secret.addProblem(
			"the key %s lacks client_email or private_key; use the whole file that Google Cloud issued", key)

		return GCSSettings{}
	}

	return GCSSettings{
		Credentials: []byte(content),
		Type:        file.Type,
		Federated:   file.Type == "external_account" && secret.text("token") != "",
	}
}

// gcsCredentialsKey returns the key that holds the credentials file, or the usual key if none does.
func gcsCredentialsKey(secret *secretReader) string {
	const usualKey = "serviceaccount.json"

	for _, key := range []string{usualKey, "credentialsConfig"} {
		if secret.text(key) != "" {
			return key
		}
	}

	if key := secret.jsonKey(); key != "" {
		return key
	}

	return usualKey
}
