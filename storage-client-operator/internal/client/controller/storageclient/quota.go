package storageclient

import (
	"bytes"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// renderQuota renders the provider's quota as OpenShift's ClusterResourceQuota. On every kind of cluster, package
// webhook enforces the quota in the client's status too.
func renderQuota(state State) ([]runtime.ApplyConfiguration, error) {
	hasQuota := state.answer != nil && state.answer.QuotaSpec != nil
	if !hasQuota || !state.servesQuota {
		return nil, nil
	}

	spec, err := json.Marshal(state.answer.QuotaSpec)
	if err != nil {
		return nil, fmt.Errorf("encoding the provider's quota: %w", err)
	}

	// Red Hat's provider exempts the namespaces that have the consumer's ID as a label. That ID is a credential,
	// and the users of any project could read it here.
	spec = bytes.ReplaceAll(spec, []byte(state.identity.ConsumerID), []byte(platform.QuotaExemptLabel))

	// The name is that of Red Hat's operator, including its spelling.
	metadata := metav1.ObjectMeta{Name: "storage-client-" + csi.Hash(state.client.Name) + "-resourceqouta"}
	quota := platform.ClusterQuota.Render(metadata, foreignkind.Fields{"spec": json.RawMessage(spec)})

	return []runtime.ApplyConfiguration{quota}, nil
}
