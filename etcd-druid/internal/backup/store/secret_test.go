package store

import (
	"encoding/base64"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func secretOf(pairs ...string) map[string][]byte {
	data := map[string][]byte{}
	for i := 0; i < len(pairs); i += 2 {
		data[pairs[i]] = []byte(pairs[i+1])
	}

	return data
}

func TestSecretsAsPeopleSaveThem(t *testing.T) {
	g := NewWithT(t)
	parse := func(provider Provider, pairs ...string) Settings {
		t.Helper()
		settings, err := ParseSecret(Location{Provider: provider}, secretOf(pairs...))
		g.Expect(err).NotTo(HaveOccurred())

		return settings
	}

	plain := Settings{
		Endpoint: "https://s3.example",
		S3:       S3Settings{Region: "r", AccessKeyID: "id", SecretAccessKey: "key", PathStyle: new(true)},
	}

	g.Expect(parse(S3, "region", "r\n", "accesskeyid", "\ufeffid\r\n", "SecretAccessKey", "key", "endpoint", "s3.example/", "s3ForcePathStyle", "True\n")).To(Equal(plain))
	g.Expect(parse(S3, "any.json", "\ufeff"+`{"region": "r", "accessKeyID": "id", "secretAccessKey": "key", "endpoint": "https://s3.example", "s3ForcePathStyle": true, "roleARN": null}`)).To(Equal(plain))
	g.Expect(parse(ECS, "region", "r", "accessKeyID", "id", "secretAccessKey", "key", "endpoint", "s3.example")).To(Equal(plain))

	g.Expect(parse(OSS, "storageEndpoint", "oss-eu-central-1-internal.aliyuncs.com", "accessKeyID", "id", "accessKeySecret", "key").S3.Region).To(Equal("eu-central-1"))
	g.Expect(parse(COS, "region", "ap-x", "secretID", "id", "secretKey", "key").Endpoint).To(Equal("https://cos.ap-x.myqcloud.com"))
	g.Expect(parse(Azure, "storageAccount", "a", "storageKey", "a2V5\n", "domain", "blob.core.chinacloudapi.cn").Endpoint).To(Equal("https://a.blob.core.chinacloudapi.cn"))
	g.Expect(parse(GCS, "key.json", `{"type": "external_account"}`, "token", "t").GCS.Federated).To(BeTrue())
	g.Expect(parse(Local, "hostPath", "/mnt/backups/\n").HostPath).To(Equal("/mnt/backups"))

	key := " " + strings.Repeat("k", 30) + "\n"
	for _, saved := range []string{key, key + "\n", base64.StdEncoding.EncodeToString([]byte(key)) + "\n"} {
		g.Expect(parse(S3, "region", "r", "roleARN", "role", "token", "t", "sseCustomerKey", saved).S3.CustomerKey).To(BeEquivalentTo(key))
	}

	g.Expect(ParseSecret(Location{Provider: OCS, Endpoint: "http://rgw"}, secretOf("accessKeyID", "id", "secretAccessKey", "key", "endpoint", "other"))).To(HaveField("Endpoint", "http://rgw"))
}

func TestABadKeyIsNamedAndNeverQuoted(t *testing.T) {
	const bad = "hunter2 ://"
	for provider, keys := range map[Provider][]string{
		S3: {
			"region", "accessKeyID", "endpoint", "s3ForcePathStyle", "insecureSkipVerify", "trustedCaCert", "sseCustomerKey", "sseCustomerAlgorithm",
			"requestChecksumCalculation", "responseChecksumValidation", "secret.json",
		},
		OSS:   {"storageEndpoint"},
		OCS:   {"disableSSL"},
		GCS:   {"serviceaccount.json", "storageAPIEndpoint"},
		Azure: {"storageAccount", "storageKey", "domain"},
		Local: {"hostPath"},
	} {
		for _, key := range keys {
			NewWithT(t).Expect(CheckSecret(provider, secretOf(key, bad))).To(MatchError(And(ContainSubstring("the key "+key+" must"), Not(ContainSubstring("hunter2")))))
		}
	}

	for provider, keys := range map[Provider][]string{
		S3:    {"region", "accessKeyID", "secretAccessKey"},
		ECS:   {"endpoint"},
		OSS:   {"storageEndpoint", "accessKeySecret"},
		GCS:   {"serviceaccount.json"},
		Azure: {"storageAccount", "storageKey"},
	} {
		for _, key := range keys {
			NewWithT(t).Expect(CheckSecret(provider, secretOf(key, "\n"))).To(MatchError(ContainSubstring("the key " + key + " is missing")))
		}
	}
}
