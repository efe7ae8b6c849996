package etcd

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

// The names of the steps, as status.pendingSteps shows them.
const (
	stepRecords          = "records"
	stepSpec             = "spec"
	stepAccepted         = "accepted"
	stepDefaults         = "defaults"
	stepSecretFinalizers = "secret-finalizers"
	stepCertificates     = "certificates"
	stepKeyring          = "keyring"
	stepSecrets          = "secrets"
	stepServiceAccount   = "service-account"
	stepNetworkPolicy    = "network-policy"
	stepConfigMap        = "configmap"
	stepStatefulSet      = "statefulset"
	stepBudget           = "pod-disruption-budget"
	stepClientService    = "client-service"
	stepPeerService      = "peer-service"
	stepAcknowledge      = "acknowledge"
	stepMembership       = "membership"
	stepBackups          = "backups"
	stepRollout          = "rollout"
	stepUpkeep           = "upkeep"
	stepOrderDelivery    = "order-delivery"

	// stepPodStart is added by the library, for a pod that is refused or does not start.
	stepPodStart = "pod-start"
)

// registry lists what the operator does for an Etcd.
//
// No step needs stepSpec. They all work from the last accepted spec, so an edit that waits or is refused never
// holds up a repair.
func (c *controller) registry() component.Registry[State] {
	return component.Registry[State]{
		// Moves the records of release 0.1.0 into their ConfigMap.
		component.Action[State]{
			Name:     stepRecords,
			Run:      migrateLegacyRecords,
			Teardown: deleteRecords,
		},
		// Makes a valid edit the accepted spec.
		component.Action[State]{
			Name: stepSpec,
			Run:  acceptSpec,
		},
		// Holds everything else back until there is an accepted spec.
		component.Action[State]{
			Name: stepAccepted,
			Run:  requireAcceptedSpec,
		},
		// Corrects the pinned defaults from what the running members report.
		component.Action[State]{
			Name:  stepDefaults,
			Needs: []string{stepAccepted},
			Run:   reviseDefaults,
		},
		component.Action[State]{
			Name:     stepSecretFinalizers,
			Needs:    []string{stepAccepted},
			Run:      syncSecretFinalizers,
			Teardown: removeSecretFinalizers,
		},
		// Checks the certificates that the user provides.
		component.Action[State]{
			Name:  stepCertificates,
			Needs: []string{stepAccepted},
			Run:   requireValidCertificates,
		},
		// Creates, renews and rotates the certificates that the operator issues.
		component.Action[State]{
			Name:  stepKeyring,
			Needs: []string{stepAccepted},
			Run:   maintainKeyring,
			Plan:  planRotation,
		},

		component.Component[State]{
			Name:   stepSecrets,
			Needs:  []string{stepKeyring},
			Owns:   []component.Kind{{Object: &corev1.Secret{}}},
			Render: renderIssuedSecrets,
		},
		component.Component[State]{
			Name:   stepServiceAccount,
			Needs:  []string{stepAccepted},
			Owns:   []component.Kind{{Object: &corev1.ServiceAccount{}}},
			Render: renderServiceAccount,
		},
		component.Component[State]{
			Name:   stepNetworkPolicy,
			Needs:  []string{stepAccepted},
			Owns:   []component.Kind{{Object: &networkingv1.NetworkPolicy{}}},
			Render: renderNetworkPolicy,
		},
		component.Component[State]{
			Name:   stepConfigMap,
			Needs:  []string{stepCertificates, stepSecrets},
			Owns:   []component.Kind{{Object: &corev1.ConfigMap{}}},
			Render: renderConfigMap,
		},
		component.Component[State]{
			Name:   stepStatefulSet,
			Needs:  []string{stepCertificates, stepSecrets, stepConfigMap, stepNetworkPolicy},
			Owns:   []component.Kind{{Object: &appsv1.StatefulSet{}, ExpandVolumes: true}},
			Render: renderStatefulSet,
		},

		// Pods need these three only once they run. The StatefulSet goes first, so that volumes are provisioned sooner.
		component.Component[State]{
			Name:   stepBudget,
			Needs:  []string{stepAccepted},
			Owns:   []component.Kind{{Object: &policyv1.PodDisruptionBudget{}}},
			Render: renderDisruptionBudget,
		},
		component.Component[State]{
			Name:   stepClientService,
			Needs:  []string{stepAccepted},
			Owns:   []component.Kind{{Object: &corev1.Service{}}},
			Render: renderClientService,
		},
		component.Component[State]{
			Name:   stepPeerService,
			Needs:  []string{stepAccepted},
			Owns:   []component.Kind{{Object: &corev1.Service{}}},
			Render: renderPeerService,
		},
		// Removes the annotations that asked for an edit to be applied.
		component.Action[State]{
			Name:  stepAcknowledge,
			Needs: []string{stepStatefulSet},
			Run:   removeRequestAnnotations,
		},

		// Bootstraps the cluster, adds, removes and replaces members, and recovers from quorum loss.
		component.Action[State]{
			Name:     stepMembership,
			Needs:    []string{stepAccepted},
			Run:      c.guarded(quorum.Membership).Run,
			Teardown: c.leaveJoinedCluster,
			Plan:     planMembership,
		},
		// Passes requests, such as for a snapshot, to the backup containers.
		component.Action[State]{
			Name:  stepBackups,
			Needs: []string{stepAccepted},
			Run:   c.guarded(quorum.Backups).Run,
			Plan:  planBackups,
		},
		// Restarts outdated pods, one at a time.
		component.Action[State]{
			Name:  stepRollout,
			After: []string{stepStatefulSet},
			Run:   c.rollOut,
			Plan:  planRollout,
		},
		// Defragments members, and clears etcd's alarms.
		component.Action[State]{
			Name:  stepUpkeep,
			Needs: []string{stepAccepted},
			Run:   c.guarded(quorum.Upkeep).Run,
		},
		// Wakes a kubelet that has not passed an order on to its agent.
		component.Action[State]{
			Name:  stepOrderDelivery,
			Needs: []string{stepAccepted},
			Run:   touchPodsWithUnseenOrders,
		},
	}
}
