package decodable_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/quartet-operators/quartet/shared/internal/decodable"
)

type pool struct {
	corev1.ResourceRequirements `json:",inline"`

	Size    *int32               `json:"size"`
	Seconds int64                `json:"seconds"`
	Commit  string               `json:"commit"`
	Timeout *metav1.Duration     `json:"timeout"`
	At      metav1.Time          `json:"at"`
	Ports   []corev1.ServicePort `json:"ports"`
	Codes   []int32              `json:"codes"`
}

func prune(t *testing.T, text string) (pool, []string) {
	t.Helper()

	g := NewWithT(t)

	var content map[string]any
	g.Expect(yaml.Unmarshal([]byte(text), &content)).To(Succeed())

	faults := decodable.Prune(content, reflect.TypeFor[pool]())

	left, err := json.Marshal(content)
	g.Expect(err).NotTo(HaveOccurred())

	var decoded pool
	g.Expect(json.Unmarshal(left, &decoded)).To(Succeed(), "what is left has to decode")

	return decoded, faults
}

func TestAValueThatItsTypeCannotHoldIsNamedAndRemoved(t *testing.T) {
	faultByText := map[string]string{
		`size: 9999999999`:                                 "size: must be a whole number from -2147483648 to 2147483647",
		`size: 1.5`:                                        "size: must be a whole number",
		`seconds: 1e30`:                                    "seconds: must be a whole number of at most 18 digits",
		`requests: {cpu: "1e1.5"}`:                         "requests.cpu: must be a quantity",
		`requests: {cpu: "1e-999999999"}`:                  "requests.cpu: must be a quantity",
		`limits: {cpu: "1E+100"}`:                          "limits.cpu: must be a quantity",
		`limits: {cpu: "1e000100"}`:                        "limits.cpu: must be a quantity",
		`timeout: 9999999h`:                                "timeout: must be a duration",
		`at: "2026-01-31t12:00:00z"`:                       "at: must be a time",
		`ports: [{targetPort: 99999999999}]`:               "ports[0].targetPort: must be text, or a whole number",
		`ports: [{name: 8080}]`:                            "ports[0].name: must be text; put it in quotes",
		`ports: {name: http}`:                              "ports: must be a list",
		`codes: [1, 9999999999]`:                           "codes[1]: must be a whole number",
		`limits: {cpu: "` + strings.Repeat("9", 65) + `"}`: "limits.cpu: must be a quantity",
	}

	for text, fault := range faultByText {
		decoded, faults := prune(t, text+"\ncommit: kept")

		NewWithT(t).Expect(faults).To(ConsistOf(HavePrefix(fault)), text)
		NewWithT(t).Expect(decoded.Commit).To(Equal("kept"), text)
	}
}

func TestOrdinaryValuesAndTextThatLooksLikeAQuantityAreLeft(t *testing.T) {
	decoded, faults := prune(t, `
commit: "1e999999"
size: 2147483647
seconds: 9999999999
timeout: 1h30m
at: null
unknown: 1
ports: [{targetPort: cache100}]
requests: {a: 500m, b: 2Gi, c: "1e-99", d: "1e003", e: 1E, f: 2, g: 0.5}
`)

	g := NewWithT(t)
	g.Expect(faults).To(BeEmpty())
	g.Expect(decoded.Requests).To(HaveLen(7))
	g.Expect(*decoded.Size).To(BeEquivalentTo(2147483647))
}
