package common

import (
	"crypto/rand"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/poll"
)

const (
	// Finalizer holds a resource until its children are gone.
	Finalizer = "doris.quartet.dev/doris-operator"
	// SuspendAnnotation, with any value, stops all changes to a cluster.
	SuspendAnnotation = "doris.quartet.dev/suspend"

	stepSpec    = "spec"
	stepAdopt   = "adoption"
	stepPlaces  = "data-directories"
	stepLedger  = "ledger"
	stepHistory = "root-history"
	stepRoot    = "root-secret"
	stepRemoved = "removed-groups"
	stepGroups  = "groups"
	stepScaleIn = "scale-in"
	stepAccount = "account"
)

// Options are the operator's own.
type Options struct {
	GuardImage string
	// PullSecrets are for the pods whose spec names none.
	PullSecrets pods.PullSecrets
	// Namespace is where the operator's pods are.
	Namespace string
	// AllowedFEHosts are the patterns, as path.Match takes them, of the external FEs that it may log in to.
	AllowedFEHosts []string
	Admin          doris.Admin
	// FreshLookDeadline bounds the survey that comes right before a step. Zero is the default.
	FreshLookDeadline time.Duration
	// Generate makes a password or a token. Nil is crypto/rand's Text, whose letters suit every script.
	Generate func() string
}

func (o Options) generate() string {
	if o.Generate != nil {
		return o.Generate()
	}

	return rand.Text()
}

// operator is what all resources of one kind share.
type operator[R component.Resource, X any] struct {
	Options
	kind   Kind[R, X]
	poller *poll.Poller[doris.Target, doris.Survey]
}

// Define describes a kind to the library.
func Define[R component.Resource, X any](kind Kind[R, X], options Options) component.Definition[R, State[X]] {
	o := &operator[R, X]{Options: options, kind: kind, poller: poll.New(doris.SurveyDeadline, options.Admin.Survey)}

	ownerOf := func(object client.Object) client.ObjectKey {
		if object.GetLabels()[nodegroup.KindLabel] != kind.Short {
			return client.ObjectKey{}
		}

		return client.ObjectKey{Namespace: object.GetNamespace(), Name: object.GetLabels()[nodegroup.ClusterLabel]}
	}

	return component.Definition[R, State[X]]{
		Operator:  nodegroup.OperatorName,
		Finalizer: Finalizer,
		New:       kind.New,
		Observe:   o.observe,
		Registry:  o.registry(),
		RecordsIn: func(resource R) string { return resource.GetName() + "-" + kind.Short + "-records" },
		Suspended: func(resource R) bool {
			return metav1.HasAnnotation(metav1.ObjectMeta{Annotations: resource.GetAnnotations()}, SuspendAnnotation)
		},
		Status: o.status,
		Review: review[X],
		Gauges: []component.Gauge[R, State[X]]{{
			Name:  "quartet_doris_tablets_to_move",
			Help:  "The tablets on a cluster's decommissioning backends.",
			Value: func(_ R, s State[X]) (float64, bool) { return float64(s.doris.TabletsToMove()), s.doris.Survey.Known() },
		}},
		References: slices.Concat([]client.Object{&corev1.Secret{}, &corev1.ConfigMap{}}, kind.References),
		Watches: []component.Watch{
			{Object: &corev1.Pod{}, Resource: ownerOf},
			{Object: &corev1.PersistentVolumeClaim{}, Resource: ownerOf},
		},
		Pollers:    append([]component.Poller{o.poller}, kind.Pollers...),
		SyncPeriod: time.Minute,
	}
}

// registry is what the operator does for a Doris of any kind.
func (o *operator[R, X]) registry() component.Registry[State[X]] {
	type (
		action = component.Action[State[X]]
		part   = component.Component[State[X]]
		kinds  = []component.Kind
	)

	valid := []string{StepCredentials}
	recorded := []string{stepLedger}

	first := component.Registry[State[X]]{
		action{Name: stepSpec, Run: requireSpec[X]},
		action{Name: StepCredentials, Needs: []string{stepSpec}, Run: storeCredentials[X], Plan: planCredentials[X]},
	}

	return slices.Concat(first, o.kind.Before, component.Registry[State[X]]{
		action{Name: stepAdopt, Needs: valid, Run: adopt[X]},
		action{Name: stepPlaces, Needs: []string{stepAdopt}, Run: recordPlaces[X]},
		action{Name: "parking", Run: parkExposedPods[X]},
		action{Name: stepLedger, Needs: []string{stepPlaces}, Run: o.deciding(doris.Ledger)},

		action{Name: stepHistory, Needs: valid, Run: confirmHistory[X]},
		part{
			Name:   stepRoot,
			Needs:  []string{stepHistory},
			Owns:   kinds{{Object: &corev1.Secret{}, Retain: true}},
			Render: renderRootSecret[X],
		},
		part{Name: "login", Needs: valid, Owns: kinds{{Object: &corev1.Secret{}}}, Render: renderLogin[X]},
		part{Name: "guard", Needs: recorded, Owns: kinds{{Object: &corev1.ConfigMap{}}}, Render: renderGuardOrders[X]},

		action{Name: stepRemoved, Needs: recorded, Run: awaitRemovedGroups[X]},
		part{
			Name:   stepGroups,
			Needs:  slices.Concat(recorded, o.kind.Needs),
			HeldBy: stepRemoved,
			Owns:   nodegroup.Kinds,
			Render: renderGroups[X],
		},

		action{Name: "founding", Needs: recorded, Run: o.deciding(doris.Founding)},
		action{Name: "recovery", Needs: valid, Run: o.deciding(doris.EndRecovery)},
		action{Name: stepAccount, Needs: recorded, Run: o.deciding(doris.ProvideAccount)},
		action{Name: "admin-password", Needs: recorded, Run: o.deciding(doris.CloseAdmin)},
		action{Name: "root-password", Needs: []string{stepRoot, stepAccount}, Run: o.setRootPassword},
		action{Name: stepScaleIn, Needs: recorded, Run: o.deciding(doris.ScaleIn), Plan: planScaleIn[X]},
		action{
			Name:     "rollout",
			After:    []string{stepGroups},
			Run:      o.deciding(doris.Rollout),
			Teardown: o.deciding(doris.ResumeBalancing),
			Plan:     planRollout[X],
		},
		action{Name: "nodes", Needs: recorded, Run: awaitNodes[X]},
	})
}
