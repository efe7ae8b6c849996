package manifest_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/internal/manifest"
)

const poolCRD = `
spec:
  group: example.test
  names: {kind: Pool}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            groups:
              type: array
              items:
                type: object
                properties:
                  commit: {type: string}
                  port: {x-kubernetes-int-or-string: true}
                  requests:
                    type: object
                    additionalProperties: {x-kubernetes-int-or-string: true, pattern: "^[0-9]"}
`

func checkGroup(t *testing.T, group string) error {
	t.Helper()
	g := NewWithT(t)

	objects, err := manifest.Read(strings.NewReader("apiVersion: example.test/v1\nkind: Pool\ngroups: [" + group + "]"))
	g.Expect(err).NotTo(HaveOccurred())

	schema, err := manifest.FindSchema(fstest.MapFS{"pool.yaml": {Data: []byte(poolCRD)}}, objects[0].GroupVersionKind())
	g.Expect(err).NotTo(HaveOccurred())

	return schema.CheckQuantities(objects[0])
}

func TestAQuantityThatWouldTakeMinutesToParseIsRefusedByName(t *testing.T) {
	for _, quantity := range []string{"1e-999999999", "1E+100", "1e000100", strings.Repeat("9", 65)} {
		err := checkGroup(t, fmt.Sprintf("{requests: {cpu: %q}}", quantity))

		NewWithT(t).Expect(err).To(MatchError(HavePrefix("groups[0].requests.cpu: a quantity has at most")), quantity)
	}
}

func TestOrdinaryQuantitiesAndTextThatLooksLikeOneAreAccepted(t *testing.T) {
	const group = `{commit: "1e999999", port: "cache100", requests: {a: 500m, b: 2Gi, c: "1e-99", d: "1e003", e: 1E, f: 2}}`

	NewWithT(t).Expect(checkGroup(t, group)).To(Succeed())
}
