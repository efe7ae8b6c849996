package etcd

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/quartet-operators/quartet/shared/component"
)

const (
	stepSpec         = "spec"
	stepAccepted     = "accepted"
	stepCertificates = "certificates"
	stepStatefulSet  = "statefulset"
	stepConfigMap    = "configmap"
	stepAcknowledge  = "acknowledge"
	stepMembership   = "membership"
	stepBackups      = "backups"
	stepRollout      = "rollout"
	stepUpkeep       = "upkeep"
	stepKeyring      = "keyring"
	stepSecrets      = "secrets"
	stepPolicy       = "network-policy"

	// stepPodStart is the library's own, for a pod that is refused or does not start.
	stepPodStart = "pod-start"
)

// registry is what the operator does for an Etcd. Nothing needs the step "spec": every other works from
// the last accepted spec, so an edit that waits or is refused holds up no repair.
func (o *operator) registry() component.Registry[State] {
	type (
		action = component.Action[State]
		part   = component.Component[State]
		kinds  = []component.Kind
	)

	accepted := []string{stepAccepted}

	return component.Registry[State]{
		action{Name: "records", Run: migrateRecords, Teardown: forgetCluster},
		action{Name: stepSpec, Run: acceptSpec},
		action{Name: stepAccepted, Run: requireAcceptedSpec},
		action{Name: "defaults", Needs: accepted, Run: reviseDefaults},
		action{Name: "secret-finalizers", Needs: accepted, Run: holdSecrets, Teardown: releaseSecrets},
		action{Name: stepCertificates, Needs: accepted, Run: requireCertificates},
		action{Name: stepKeyring, Needs: accepted, Run: maintainKeyring, Plan: planRotation},

		part{
			Name:   stepSecrets,
			Needs:  []string{stepKeyring},
			Owns:   kinds{{Object: &corev1.Secret{}}},
			Render: renderIssuedSecrets,
		},
		part{
			Name:   "service-account",
			Needs:  accepted,
			Owns:   kinds{{Object: &corev1.ServiceAccount{}}},
			Render: renderServiceAccount,
		},
		part{
			Name:   stepPolicy,
			Needs:  accepted,
			Owns:   kinds{{Object: &networkingv1.NetworkPolicy{}}},
			Render: renderNetworkPolicy,
		},
		part{
			Name:   stepConfigMap,
			Needs:  []string{stepCertificates, stepSecrets},
			Owns:   kinds{{Object: &corev1.ConfigMap{}}},
			Render: renderConfigMap,
		},
		part{
			Name:   stepStatefulSet,
			Needs:  []string{stepCertificates, stepSecrets, stepConfigMap, stepPolicy},
			Owns:   kinds{{Object: &appsv1.StatefulSet{}, ExpandVolumes: true}},
			Render: renderStatefulSet,
		},
		// The pods need these only once they run, so their volumes are asked for first.
		part{
			Name:   "pod-disruption-budget",
			Needs:  accepted,
			Owns:   kinds{{Object: &policyv1.PodDisruptionBudget{}}},
			Render: renderBudget,
		},
		part{
			Name:   "client-service",
			Needs:  accepted,
			Owns:   kinds{{Object: &corev1.Service{}}},
			Render: renderClientService,
		},
		part{
			Name:   "peer-service",
			Needs:  accepted,
			Owns:   kinds{{Object: &corev1.Service{}}},
			Render: renderPeerService,
		},
		action{Name: stepAcknowledge, Needs: []string{stepStatefulSet}, Run: acknowledge},

		action{Name: stepMembership, Needs: accepted, Run: o.changeMembership, Teardown: o.leave, Plan: planMembership},
		action{Name: stepBackups, Needs: accepted, Run: o.directBackups, Plan: planBackups},
		action{Name: stepRollout, After: []string{stepStatefulSet}, Run: o.rollOut, Plan: planRollout},
		action{Name: stepUpkeep, Needs: accepted, Run: o.keepUp},
		action{Name: "order-delivery", Needs: accepted, Run: nudgeKubelets},
	}
}
