// Package disaggregated is the kind DorisDisaggregatedCluster, in both of its shapes.
package disaggregated

import (
	"context"
	"net"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/metaservice"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/metaclient"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	short = "ddc"
	// WebhookPath is where the chart's configuration calls Webhook.
	WebhookPath = "/validate-dorisdisaggregatedcluster"

	stepToken  = "token"
	stepExists = "instance-exists"
)

// Resource is the kind's Go type.
type Resource = disaggregatedv1.DorisDisaggregatedCluster

// Extra is what a cluster has to do with its meta service, and its compute groups.
type Extra struct {
	// instanceTarget has only its endpoint unless the cluster's mode is doris.Registered.
	instanceTarget
	// founded is true if the FEs' StatefulSet exists, and so the instance did once.
	founded bool
	seen    instanceSample
	compute []computeGroup
}

// State is all that a pass knows about one DorisDisaggregatedCluster.
type State = common.State[Extra]

// Dial connects to a meta service. Nil is the system's.
type Dial = func(ctx context.Context, address string) (net.Conn, error)

var resolver = clusterspec.Func[*Resource, Extra](describe)

func empty() *Resource { return &Resource{} }

// Kind describes DorisDisaggregatedCluster to package operate.
func Kind(dial Dial) common.Kind[*Resource, Extra] {
	i := newInstances(dial)
	valid := []string{common.StepCredentials}

	return common.Kind[*Resource, Extra]{
		Short:      short,
		New:        empty,
		Describe:   i.observe,
		Status:     status,
		References: []client.Object{&metaservice.Resource{}},
		Pollers:    []component.Poller{i.poller},
		Before: component.Registry[State]{
			component.Component[State]{
				Name:   stepToken,
				Needs:  valid,
				Owns:   []component.Kind{{Object: &corev1.Secret{}}},
				Render: renderToken,
			},
			component.Action[State]{Name: "instance", Needs: valid, Run: i.apply},
			component.Action[State]{Name: stepExists, Needs: valid, Run: awaitInstance},
		},
		Needs: []string{stepToken, stepExists},
		Nodes: func(s State) doris.NodeRegistry {
			clusters := map[string]metaclient.ClusterRef{}
			for _, group := range s.Extra.compute {
				clusters[group.set] = metaclient.ClusterRef{ID: group.clusterID, Name: group.name}
			}

			return i.client(s.Extra.instanceTarget).Nodes(s.Extra.instance.ID, clusters)
		},
	}
}

// Webhook checks what the CRD cannot.
func Webhook(live client.Reader, manages func(metav1.Object) bool) admission.Handler {
	return resolver.Webhook(empty, live, manages)
}
