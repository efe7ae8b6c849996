// Package metaservice is the kind DorisDisaggregatedMetaService.
package metaservice

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	short = "ddm"

	stepFDB        = "foundationdb"
	stepConnection = "connection-string"
)

// Resource is the kind's Go type.
type Resource = metaservicev1.DorisDisaggregatedMetaService

// Extra is FoundationDB, as it is wanted and as its operator reports it.
type Extra struct {
	fdb        metaservicev1.FoundationDB
	connection string
	available  bool
	// imageType is the live cluster's. It is empty until that exists, and where the CRD lacks the field.
	imageType string
	pods      fdbPods
}

// State is all that a pass knows about one DorisDisaggregatedMetaService.
type State = common.State[Extra]

// Kind describes DorisDisaggregatedMetaService to package operate.
func Kind() common.Kind[*Resource, Extra] {
	return common.Kind[*Resource, Extra]{
		Short:    short,
		New:      func() *Resource { return &Resource{} },
		Describe: observe,
		Status:   status,
		Before: component.Registry[State]{
			component.Component[State]{
				Name:   stepFDB,
				Needs:  []string{common.StepCredentials},
				Owns:   []component.Kind{fdbKind},
				Render: renderFDB,
				Ready:  fdbReady,
			},
			component.Action[State]{Name: stepConnection, After: []string{stepFDB}, Run: requireConnection},
		},
		Needs: []string{stepFDB, stepConnection},
	}
}

// requireConnection keeps a running meta service from being given an empty address.
func requireConnection(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if s.Extra.connection == "" {
		return outcome.Waiting("FoundationDBStarting",
			"waiting for FoundationDBCluster %s to have a connection string", fdbName(s.Cluster.Name)), nil
	}

	return outcome.Done(), nil
}

func status(resource *Resource, s State, _ component.Report) []metav1.Condition {
	of := func(role doris.Role) apicommon.GroupStatus {
		name := setName(resource.Name, role)
		if role == doris.Recycler && resource.Spec.Recycler == nil && !s.Summary(name).Exists {
			return apicommon.GroupStatus{}
		}

		return clusterspec.GroupStatus(s.Summary(name), clusterspec.Wanted(s, name))
	}

	resource.Status.MSStatus, resource.Status.RecyclerStatus = of(doris.MetaService), of(doris.Recycler)
	resource.Status.FDBStatus = metaservicev1.FDBStatus{
		FDBResourceName: fdbName(resource.Name),
		FDBAddress:      s.Extra.connection,
		AvailableStatus: apicommon.Unavailable,
	}

	if s.Extra.available {
		resource.Status.FDBStatus.AvailableStatus = apicommon.Available
	}

	return nil
}
