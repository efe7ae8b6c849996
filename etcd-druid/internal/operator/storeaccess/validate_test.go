package storeaccess

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var (
	storePath = field.NewPath("store")

	keysWithoutRegion = &corev1.Secret{
		Data: map[string][]byte{"accessKeyID": []byte("id"), "secretAccessKey": []byte("key")},
	}
)

func TestValidStores(t *testing.T) {
	specs := []string{
		"{provider: local}",
		"{provider: S3, container: b}",
		"{provider: dell, container: b, endpointOverride: 'https://ecs', secretRef: {name: keys, namespace: here}}",
	}

	for _, spec := range specs {
		NewWithT(t).Expect(Validate(storePath, specOf(t, spec), "here", keysWithoutRegion)).To(BeEmpty(), spec)
	}
}

func TestInvalidStores(t *testing.T) {
	cases := []struct{ spec, message string }{
		{spec: "{}", message: "store.provider: .*no provider"},
		{spec: "{provider: Swift}", message: "store.provider: .*unsupported"},
		{spec: "{provider: S3}", message: "store.container: "},
		{spec: "{provider: Local, prefix: a/../..}", message: "store.prefix: "},
		{spec: "{provider: ABS, container: b}", message: "store.secretRef: .*is needed"},
		{spec: "{provider: Local, secretRef: {}}", message: "store.secretRef.name: "},
		{
			spec:    "{provider: Local, secretRef: {name: keys, namespace: there}}",
			message: "store.secretRef.namespace: .*copy it to here",
		},
		{
			spec:    "{provider: S3, container: b, secretRef: {name: keys}}",
			message: "store.secretRef: .*in Secret keys, the key region is missing",
		},
		{
			spec:    "{provider: S3, container: b, endpointOverride: 'https://a:b@host'}",
			message: "store.endpointOverride: .*no credentials",
		},
		{spec: "{provider: Local, endpointOverride: 'https://host'}", message: "store.endpointOverride: .*remove"},
	}

	for _, c := range cases {
		problems := Validate(storePath, specOf(t, c.spec), "here", keysWithoutRegion)

		NewWithT(t).Expect(problems).To(ConsistOf(MatchError(MatchRegexp(c.message))), c.spec)
	}
}

func TestAMissingSecretHasTheTypeNotFound(t *testing.T) {
	problems := Validate(storePath, specOf(t, "{provider: Local, secretRef: {name: keys}}"), "here", nil)

	NewWithT(t).Expect(problems).To(ConsistOf(And(
		HaveField("Type", field.ErrorTypeNotFound),
		MatchError("store.secretRef: Not found: Secret keys does not exist; create it in here"),
	)))
}
