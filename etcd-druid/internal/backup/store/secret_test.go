package store

import (
	"encoding/base64"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func secretData(values map[string]string) map[string][]byte {
	data := map[string][]byte{}
	for key, value := range values {
		data[key] = []byte(value)
	}

	return data
}

func mustParseSecret(t *testing.T, provider Provider, values map[string]string) Settings {
	t.Helper()

	settings, err := ParseSecret(Location{Provider: provider}, secretData(values))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return settings
}

func TestAnS3SecretIsReadInEachFormThatUsersSave(t *testing.T) {
	g := NewWithT(t)
	expected := Settings{
		Endpoint: "https://s3.example",
		S3:       S3Settings{Region: "r", AccessKeyID: "id", SecretAccessKey: "key", PathStyle: new(true)},
	}

	untidy := mustParseSecret(t, S3, map[string]string{
		"region":           "r\n",
		"accesskeyid":      "\ufeffid\r\n",
		"SecretAccessKey":  "key",
		"endpoint":         "s3.example/",
		"s3ForcePathStyle": "True\n",
	})
	g.Expect(untidy).To(Equal(expected))

	fromJSON := mustParseSecret(t, S3, map[string]string{
		"any.json": "\ufeff" + `{"region": "r", "accessKeyID": "id", "secretAccessKey": "key", ` +
			`"endpoint": "https://s3.example", "s3ForcePathStyle": true, "roleARN": null}`,
	})
	g.Expect(fromJSON).To(Equal(expected))

	// ECS uses path style by default.
	ecs := mustParseSecret(t, ECS, map[string]string{
		"region":          "r",
		"accessKeyID":     "id",
		"secretAccessKey": "key",
		"endpoint":        "s3.example",
	})
	g.Expect(ecs).To(Equal(expected))
}

func TestEachProviderHasItsOwnKeys(t *testing.T) {
	g := NewWithT(t)

	oss := mustParseSecret(t, OSS, map[string]string{
		"storageEndpoint": "oss-eu-central-1-internal.aliyuncs.com",
		"accessKeyID":     "id",
		"accessKeySecret": "key",
	})
	g.Expect(oss.S3.Region).To(Equal("eu-central-1"))

	cos := mustParseSecret(t, COS, map[string]string{"region": "ap-x", "secretID": "id", "secretKey": "key"})
	g.Expect(cos.Endpoint).To(Equal("https://cos.ap-x.myqcloud.com"))

	azure := mustParseSecret(t, Azure, map[string]string{
		"storageAccount": "a",
		"storageKey":     "a2V5\n",
		"domain":         "blob.core.chinacloudapi.cn",
	})
	g.Expect(azure.Endpoint).To(Equal("https://a.blob.core.chinacloudapi.cn"))

	gcs := mustParseSecret(t, GCS, map[string]string{"key.json": `{"type": "external_account"}`, "token": "t"})
	g.Expect(gcs.GCS.Federated).To(BeTrue())

	local := mustParseSecret(t, Local, map[string]string{"hostPath": "/mnt/backups/\n"})
	g.Expect(local.HostPath).To(Equal("/mnt/backups"))
}

func TestACustomerKeyMayBeginAndEndWithWhiteSpace(t *testing.T) {
	g := NewWithT(t)
	key := " " + strings.Repeat("k", 30) + "\n"
	encoded := base64.StdEncoding.EncodeToString([]byte(key))

	for _, saved := range []string{key, key + "\n", encoded + "\n"} {
		settings := mustParseSecret(t, S3, map[string]string{
			"region":         "r",
			"roleARN":        "role",
			"token":          "t",
			"sseCustomerKey": saved,
		})

		g.Expect(settings.S3.CustomerKey).To(BeEquivalentTo(key))
	}
}

func TestTheLocationsEndpointReplacesTheSecrets(t *testing.T) {
	g := NewWithT(t)
	location := Location{Provider: OCS, Endpoint: "http://rgw"}
	data := secretData(map[string]string{"accessKeyID": "id", "secretAccessKey": "key", "endpoint": "other"})

	g.Expect(ParseSecret(location, data)).To(HaveField("Endpoint", "http://rgw"))
}

func TestAMalformedKeyIsNamedAndItsValueNeverQuoted(t *testing.T) {
	g := NewWithT(t)
	validatedKeys := map[Provider][]string{
		S3: {
			"region",
			"accessKeyID",
			"endpoint",
			"s3ForcePathStyle",
			"insecureSkipVerify",
			"trustedCaCert",
			"sseCustomerKey",
			"sseCustomerAlgorithm",
			"requestChecksumCalculation",
			"responseChecksumValidation",
			"secret.json",
		},
		OSS:   {"storageEndpoint"},
		OCS:   {"disableSSL"},
		GCS:   {"serviceaccount.json", "storageAPIEndpoint"},
		Azure: {"storageAccount", "storageKey", "domain"},
		Local: {"hostPath"},
	}

	for provider, keys := range validatedKeys {
		for _, key := range keys {
			data := secretData(map[string]string{key: "hunter2 ://"})

			_, err := ParseSecret(Location{Provider: provider}, data)

			g.Expect(err).To(MatchError(ContainSubstring("the key " + key + " must")))
			g.Expect(err.Error()).NotTo(ContainSubstring("hunter2"))
		}
	}
}

func TestAnEmptyKeyIsNamed(t *testing.T) {
	g := NewWithT(t)
	requiredKeys := map[Provider][]string{
		S3:    {"region", "accessKeyID", "secretAccessKey"},
		ECS:   {"endpoint"},
		OSS:   {"storageEndpoint", "accessKeySecret"},
		GCS:   {"serviceaccount.json"},
		Azure: {"storageAccount", "storageKey"},
	}

	for provider, keys := range requiredKeys {
		for _, key := range keys {
			data := secretData(map[string]string{key: "\n"})

			_, err := ParseSecret(Location{Provider: provider}, data)

			g.Expect(err).To(MatchError(ContainSubstring("the key " + key + " is missing")))
		}
	}
}
