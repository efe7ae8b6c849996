package storageclient

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/golden"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

func TestGoldenClient(t *testing.T) {
	const providersQuota = `
quota: {hard: {requests.storage: 5Gi}}
selector: {labels: {matchExpressions: [{key: the-consumer-id, operator: DoesNotExist}]}}`

	g := NewWithT(t)

	state := State{
		client:      &ocs.StorageClient{ObjectMeta: metav1.ObjectMeta{Name: "shop"}},
		identity:    identity.Identity{ConsumerID: "the-consumer-id"},
		answer:      &remote.HeartbeatResult{},
		servesQuota: true,
	}
	g.Expect(yaml.Unmarshal([]byte(providersQuota), &state.answer.QuotaSpec)).To(Succeed())

	quota, err := renderQuota(state)
	g.Expect(err).NotTo(HaveOccurred())

	text, err := yaml.Marshal(map[string]any{"defaultClaims": defaultClaimTypes(state.client), "children": quota})
	g.Expect(err).NotTo(HaveOccurred())

	golden.Check(t, "testdata/golden/client.yaml", string(text))
}
