// Package doriscluster is the kind DorisCluster.
package doriscluster

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
)

const (
	short = "dcr"
	// WebhookPath is where the chart's configuration calls Webhook.
	WebhookPath = "/validate-doriscluster"
)

// Extra is empty: the kind has no steps of its own.
type Extra struct{}

// State is all that a pass knows about one DorisCluster.
type State = common.State[Extra]

var resolver = clusterspec.Func[*dorisv1.DorisCluster, Extra](describe)

func empty() *dorisv1.DorisCluster { return &dorisv1.DorisCluster{} }

// Kind describes DorisCluster to package operate.
func Kind() common.Kind[*dorisv1.DorisCluster, Extra] {
	return common.Kind[*dorisv1.DorisCluster, Extra]{
		Short:    short,
		New:      empty,
		Describe: resolver.Describe,
		Status:   status,
	}
}

// Webhook checks what the CRD cannot.
func Webhook(live client.Reader, manages func(metav1.Object) bool) admission.Handler {
	return resolver.Webhook(empty, live, manages)
}
